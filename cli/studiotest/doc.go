// Package studiotest tests the studio from outside: real processes that are killed, starved of disk
// and cut off from Postgres, and the pages in Chromium. It has no code but its tests, which need Unix.
package studiotest
