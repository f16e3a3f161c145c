"""Recipes for the street model. docs/model-card.md has the commands."""
