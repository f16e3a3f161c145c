// Package cityscapes holds the numbers that the Cityscapes benchmark's files use for classes.
package cityscapes

// LabelIDs gives the label id of each class of scene.Street, whose position is its train id.
var LabelIDs = []int{7, 8, 11, 12, 13, 17, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 31, 32, 33, 1}

// The label ids from FirstObjectID to LastID have instances. Two of them, caravan and trailer, are not scored.
const (
	FirstObjectID = 24
	LastID        = 33
)
