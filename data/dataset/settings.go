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
		if entry.Kind == yaml.ScalarNode && entry.Value != "" {
			*p = append(*p, entry.Value)
		}
	}
	return nil
}

// settings reads the first YAML file that has names.
func (f *folder) settings() (s settings, err error) {
	for _, name := range f.filter(func(name string) bool { return hasExtension(name, ".yaml") || hasExtension(name, ".yml") }) {
		text, err := f.text(name)
		if !bytes.Contains(text, []byte("names")) && text != nil {
			continue // some other tool's settings
		}
		if err != nil {
			return s, err
		}
		if err := yaml.Unmarshal(text, &s); err != nil {
			return s, fault.Malformed.Errorf("%s: %w", name, err)
		}
		if s.file = name; len(s.Names) > 0 {
			return s, nil
		}
	}
	return settings{}, nil
}
