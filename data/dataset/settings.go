package dataset

import (
	"bytes"

	"go.yaml.in/yaml/v3"

	"streetcut/pipeline/fault"
)

// settings is YOLO's YAML file.
type settings struct {
	file             string
	Names            classNames
	Train, Val, Test paths
	Keypoints        []int `yaml:"kpt_shape"`
}

// paths is one path, or a list of them.
type paths []string

// UnmarshalYAML leaves out what is neither.
func (p *paths) UnmarshalYAML(node *yaml.Node) error {
	for _, entry := range append(node.Content, node) {
		if node.Kind != yaml.MappingNode && entry.Kind == yaml.ScalarNode && entry.Value != "" {
			*p = append(*p, entry.Value)
		}
	}
	return nil
}

// settings reads the first YAML file that has names, or else the first that has splits.
func (f *folder) settings() (withSplits settings, _ error) {
	for _, name := range f.filter(func(name string) bool { return hasExtension(name, ".yaml") || hasExtension(name, ".yml") }) {
		s := settings{file: name}
		text, err := f.text(name)
		if err == nil {
			if err = yaml.Unmarshal(text, &s); err != nil {
				err = fault.Malformed.Errorf("%s: %w", name, err)
			}
		}
		switch {
		case err != nil && (text == nil || bytes.Contains(text, []byte("names"))):
			return settings{}, err
		case err != nil: // some other tool's settings
		case len(s.Names) > 0:
			return s, nil
		case withSplits.file == "" && len(s.Train) > 0 && len(s.Val) > 0:
			withSplits = s
		}
	}
	return withSplits, nil
}
