package dataset

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"streetcut/pipeline/fault"
	"streetcut/pipeline/render"
	"streetcut/pipeline/scene"
)

// term is one word of a data set's vocabulary: what a label in its files means.
type term struct {
	names  []string // it is one of these classes, most likely the first; none for void
	street []string // what it is instead for a model with the street classes, if that differs
	// partial says that other things of its class go unlabelled: COCO has only stop signs.
	partial bool
	// rest marks the term for everything that the other terms do not label.
	rest bool
	// orRest makes it mean the same as the rest to a model without its class: a dog is no person.
	orRest bool
}

func (t term) isSynonym() bool { return len(t.street) == 1 && !t.partial }

func is(names ...string) term { return term{names: names} }

// mapping translates a vocabulary into a model's classes. Slices are indexed by term.
type mapping struct {
	classes scene.Classes
	labels  []uint8
	first   []int // the class of an object with that term, or -1
	sets    [][]uint8
}

// canonical makes "Traffic_Light" and "traffic light" the same name.
func canonical(name string) string {
	return tidy(strings.ToLower(strings.NewReplacer("_", " ", "-", " ").Replace(name)))
}

// tidy returns a name with single spaces, without control characters, and with its accents composed.
func tidy(name string) string {
	blank := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(norm.NFC.String(name), blank), " ")
}

func indexOf(classes scene.Classes, name string) int {
	return slices.IndexFunc(classes, func(c scene.Class) bool { return canonical(c.Name) == canonical(name) })
}

func newMapping(vocabulary []term, classes scene.Classes) *mapping {
	street := classes.Covers(scene.Cityscapes())
	index := map[string]int{}
	for class, c := range classes {
		index[canonical(c.Name)] = class
	}
	allowed := make([][]uint8, len(vocabulary))
	labelled := make([]bool, len(classes))
	for i, t := range vocabulary {
		names := t.names
		if t.partial && indexOf(classes, t.names[0]) >= 0 { // the model tells it from the rest of its street class
			t.partial, t.street = false, nil
		}
		if t.street != nil && (street || t.isSynonym() && indexOf(classes, t.names[0]) < 0) {
			names = t.street
		}
		for _, name := range names {
			if class, ok := index[canonical(name)]; ok {
				allowed[i] = append(allowed[i], uint8(class))
				labelled[class] = labelled[class] || !street || !t.partial
			}
		}
	}

	m := &mapping{classes: classes}
	for i, t := range vocabulary {
		foreign := t.orRest && allowed[i] == nil
		for class := range classes {
			if (t.rest || foreign) && !labelled[class] {
				allowed[i] = append(allowed[i], uint8(class))
			}
		}
		m.append(allowed[i])
		if foreign {
			m.first[i] = -1
		}
	}
	return m
}

func (m *mapping) append(allowed []uint8) {
	label, first := scene.Void, -1
	if len(allowed) > 0 {
		label, first = int(allowed[0]), int(allowed[0])
	}
	if len(allowed) > 1 {
		set := slices.IndexFunc(m.sets, func(set []uint8) bool { return slices.Equal(set, allowed) })
		if set < 0 {
			set, m.sets = len(m.sets), append(m.sets, allowed)
		}
		label = min(len(m.classes)+set, scene.Void)
	}
	m.labels, m.first = append(m.labels, uint8(label)), append(m.first, first)
}

// labelled says of each class whether a term stands for it, and for all of it.
func (m *mapping) labelled(vocabulary []term) []bool {
	labelled := make([]bool, len(m.classes))
	for i, t := range vocabulary {
		class := m.first[i]
		if class >= 0 && (!t.rest && !t.partial || indexOf(m.classes, t.names[0]) == class) {
			labelled[class] = true
		}
	}
	return labelled
}

// hasInstances reports whether the model cuts the term's class into objects.
func (m *mapping) hasInstances(term int) bool {
	return m.first[term] >= 0 && m.classes[m.first[term]].HasInstances()
}

// Classes returns the union of the sets' classes, for a new model or one that knows some already, whose
// names and colours they keep. If a set has a street layout, the street classes come first, and
// stand in for the background. Compatible refuses too many of them.
func Classes(known scene.Classes, sets ...*Set) scene.Classes {
	var union scene.Classes
	isStreet := func(s *Set) bool { return s.street || s.Layout == Synthetic }
	if slices.ContainsFunc(sets, isStreet) {
		union = streetClasses(known)
	}
	for _, s := range sets {
		for _, class := range s.Classes {
			if t := streetMeanings[canonical(class.Name)]; t.isSynonym() && indexOf(slices.Concat(union, known), t.street[0]) >= 0 {
				class.Name = t.street[0]
			}
			if canonical(class.Name) == scene.Background {
				class.Name = scene.Background
			}
			switch i, old := indexOf(union, class.Name), indexOf(known, class.Name); {
			case i >= 0 && class.HasInstances() && !union[i].HasInstances():
				union[i].Group = class.Group
			case i >= 0:
			case old >= 0:
				class.Name, class.Color, class.Group = known[old].Name, known[old].Color, cmp.Or(known[old].Group, class.Group)
				union = append(union, class)
			default:
				union = append(union, withClass(slices.Concat(known, union), class)[len(known)+len(union)])
			}
		}
	}
	if union.Covers(scene.Cityscapes()) {
		union = slices.DeleteFunc(union, func(c scene.Class) bool { return c.Name == scene.Background })
	}
	return union
}

// streetClasses returns those of Cityscapes, and the ego vehicle if a model knows it already.
func streetClasses(known scene.Classes) scene.Classes {
	if known.Index(scene.Ego.Name) >= 0 {
		return scene.Street()
	}
	return scene.Cityscapes()
}

// NewClass returns a class to add to others, with a colour of its own.
func NewClass(others scene.Classes, name string, instances bool) scene.Class {
	return withClass(slices.Clip(others), ownClass(name, instances))[len(others)]
}

// Match returns the label of the class that a name means, or −1.
func Match(classes scene.Classes, name string) int {
	meaning := func(name string) string {
		if t := streetMeanings[canonical(name)]; t.isSynonym() {
			return t.street[0]
		}
		return canonical(name)
	}
	return slices.IndexFunc(classes, func(c scene.Class) bool { return meaning(c.Name) == meaning(name) })
}

// withClass appends a class, giving it a new colour if it has none or its own is taken.
func withClass(classes scene.Classes, class scene.Class) scene.Classes {
	taken := func(colour [3]uint8) bool {
		return slices.ContainsFunc(classes, func(c scene.Class) bool { return c.Color == colour })
	}
	if taken(class.Color) || class.Color == [3]uint8{} && canonical(class.Name) != scene.Background {
		spare := render.Palette(len(classes) + 1)
		class.Color = spare[max(slices.IndexFunc(spare, func(colour [3]uint8) bool { return !taken(colour) }), 0)]
	}
	return append(classes, class)
}

// ownClass describes a class that a data set names. A street class keeps its colour and group.
func ownClass(name string, instances bool) scene.Class {
	class := scene.Class{Name: tidy(name)}
	street := scene.Street()
	if i := indexOf(street, name); i >= 0 {
		class.Color, class.Group = street[i].Color, street[i].Group
	}
	if !instances {
		class.Group = ""
	} else if class.Group == "" {
		class.Group = canonical(name)
	}
	return class
}

func checkClassCount(n int) error {
	if n > scene.MaxClasses {
		return fault.TooLarge.Errorf("the labels have %d classes, and the limit is %d", n, scene.MaxClasses)
	}
	return nil
}

// Compatible returns a fault if there are too many classes for a model, or the set labels none of them.
func (s *Set) Compatible(classes scene.Classes) error {
	if err := cmp.Or(s.HasMasks(), checkClassCount(len(classes))); err != nil {
		return err
	}
	for i, first := range newMapping(s.vocabulary, classes).first {
		if first >= 0 && !s.vocabulary[i].rest {
			return nil
		}
	}
	return fault.Unsupported.Errorf("%s has no class in common with the model", s.Path)
}
