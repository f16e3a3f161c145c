package dataset

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"streetcut/data/rle"
)

func parseAnnotations(annotations []cocoAnnotation, terms map[scalar]int) ([]outline, error) {
	outlines := make([]outline, len(annotations))
	for i, a := range annotations {
		term, known := terms[a.Category]
		if !known {
			return nil, errors.New("an object has the category " + string(a.Category) + ", which is not listed")
		}
		o, err := parseSegmentation(a.Segmentation)
		if err == nil && o.runs == nil && !slices.ContainsFunc(o.polygons, func(polygon []float32) bool { return len(polygon) > 0 }) {
			o, err = parseBox(a.Box)
		}
		if err != nil {
			return nil, err
		}
		o.term, o.crowd = term, a.isCrowd()
		outlines[i] = o
	}
	return outlines, checkObjectCount(len(outlines))
}

// parseSegmentation reads a list of polygons, one polygon, or run lengths as a list or in their compressed form.
func parseSegmentation(text json.RawMessage) (o outline, err error) {
	var runs struct{ Counts rle.Counts }
	var polygons [][]json.Number // which may be quoted, and is empty for null
	switch {
	case bytes.HasPrefix(text, []byte("{")):
		err = json.Unmarshal(text, &runs)
	case bytes.Count(text, []byte("[")) == 1 && bytes.Contains(text, []byte(",")):
		polygons = make([][]json.Number, 1)
		err = json.Unmarshal(text, &polygons[0])
	case len(text) > 0:
		err = json.Unmarshal(text, &polygons)
	}
	if err != nil {
		return o, errors.New("an object's segmentation is neither polygons nor run lengths")
	}
	o.runs, o.polygons = runs.Counts, make([][]float32, len(polygons))
	for i := 0; i < len(polygons) && err == nil; i++ {
		o.polygons[i], err = parsePolygon(polygons[i])
	}
	return o, err
}

// parseBox reads x, y, width and height.
func parseBox(text json.RawMessage) (outline, error) {
	var numbers []json.Number
	if json.Unmarshal(text, &numbers) == nil && len(numbers) == 4 {
		if box, err := parsePolygon(numbers); err == nil {
			return boxOutline(0, box[0], box[1], box[0]+box[2], box[1]+box[3]), nil
		}
	}
	return outline{}, errors.New("an object has neither a segmentation nor a bbox of four numbers")
}

func parsePolygon(numbers []json.Number) ([]float32, error) {
	if len(numbers)%2 == 1 {
		return nil, errors.New("a polygon has an odd number of coordinates")
	}
	polygon := make([]float32, len(numbers))
	for i, number := range numbers {
		value, err := strconv.ParseFloat(number.String(), 32)
		if err != nil {
			return nil, errors.New("a polygon has a coordinate that is null or out of range")
		}
		polygon[i] = float32(value)
	}
	return polygon, nil
}
