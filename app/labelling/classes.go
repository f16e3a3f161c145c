package labelling

import (
	"context"
	"slices"
	"unicode/utf8"

	"github.com/lucasb-eyer/go-colorful"

	"streetcut/app/datasets"
	"streetcut/data/dataset"
	"streetcut/data/store"
	"streetcut/pipeline/fault"
	"streetcut/pipeline/scene"
)

// MaxClassName is the most characters of a class's name.
const MaxClassName = 60

// ClassChange is what a class is to be. A field that is nil stays as it is, or takes its default.
type ClassChange struct {
	Name      *string
	Color     *string // #rrggbb
	Instances *bool   // true by default
}

// apply returns a class after the change, among the set's other classes.
func (c ClassChange) apply(old scene.Class, others scene.Classes) (scene.Class, error) {
	name, instances := old.Name, old.Name == "" || old.HasInstances()
	if c.Name != nil {
		name = store.Text(*c.Name)
	}
	if c.Instances != nil {
		instances = *c.Instances
	}
	class := dataset.NewClass(others, name, instances)
	if class.Name == "" || utf8.RuneCountInString(class.Name) > MaxClassName || instances && !class.HasInstances() {
		return class, fault.Malformed.Errorf("a class's name has 1 to %d characters, with a letter or a digit among them", MaxClassName)
	}
	if same := dataset.Match(others, class.Name); same >= 0 {
		return class, fault.Conflict.Errorf("the data set has the class %q already", others[same].Name)
	}
	if old.Name != "" {
		class.Color = old.Color
	}
	if c.Color != nil {
		colour, err := colorful.Hex(*c.Color)
		if err != nil {
			return class, fault.Malformed.Errorf("the color is %q; it must be like #ff8800", *c.Color)
		}
		class.Color[0], class.Color[1], class.Color[2] = colour.RGB255()
	}
	return class, nil
}

func (s *Labelling) change(ctx context.Context, set string, change func(*datasets.Labelling) error) error {
	_, err := s.store.Update(ctx, set, func(c *store.Change) error {
		return s.datasets.Change(c, func(summary *datasets.Summary) error { return change(&summary.Labelling) })
	})
	return err
}

// AddClass adds one to a set.
func (s *Labelling) AddClass(ctx context.Context, set string, c ClassChange) (class datasets.Class, err error) {
	err = s.change(ctx, set, func(l *datasets.Labelling) (err error) {
		others, _ := l.All()
		if class.Class, err = c.apply(scene.Class{}, others); err == nil {
			class, err = appendClass(l, class.Class)
		}
		return err
	})
	return class, err
}

func appendClass(l *datasets.Labelling, class scene.Class) (datasets.Class, error) {
	if 1+len(l.Classes) == scene.MaxClasses {
		return datasets.Class{}, fault.TooLarge.Errorf("a data set has up to %d classes beside its background", scene.MaxClasses-1)
	}
	l.LastClass++
	l.Classes = append(l.Classes, datasets.Class{ID: l.LastClass, Class: class})
	return l.Classes[len(l.Classes)-1], nil
}

func indexOf(l *datasets.Labelling, id int) (int, error) {
	i := slices.IndexFunc(l.Classes, func(c datasets.Class) bool { return c.ID == id })
	if i < 0 {
		return i, fault.NotFound.Errorf("the data set has no such class; it may have been deleted")
	}
	return i, nil
}

// ChangeClass changes one in all of a set's photos.
func (s *Labelling) ChangeClass(ctx context.Context, set string, id int, c ClassChange) (class datasets.Class, err error) {
	err = s.change(ctx, set, func(l *datasets.Labelling) error {
		i, err := indexOf(l, id)
		if err != nil {
			return err
		}
		all, _ := l.All()
		l.Classes[i].Class, err = c.apply(l.Classes[i].Class, slices.Delete(all, 1+i, 2+i))
		class = l.Classes[i]
		return err
	})
	return class, err
}

// DeleteClass makes its pixels background in all of a set's photos.
func (s *Labelling) DeleteClass(ctx context.Context, set string, id int) error {
	return s.change(ctx, set, func(l *datasets.Labelling) error {
		i, err := indexOf(l, id)
		if err == nil {
			l.Classes = slices.Delete(l.Classes, i, i+1)
		}
		return err
	})
}
