"""Street photos and dense CRFs, from Python. `streetcut.densecrf` and `streetcut.utils` stand in for pydensecrf's."""

# The streetcut command starts here too, and should not wait for NumPy.
lazy from streetcut.photos import Instance, Refined, Segmented, refine, segment

__all__ = ["Instance", "Refined", "Segmented", "refine", "segment"]
