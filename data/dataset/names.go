package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"streetcut/data/fault"
)

// classNames gives class numbers their names.
type classNames map[int]string

func (names classNames) of(number int) string {
	return cmp.Or(names[number], fmt.Sprint("class ", number))
}

// UnmarshalYAML reads a list of names, or a dictionary by number.
func (names *classNames) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		return node.Decode((*map[int]string)(names))
	}
	var list []string
	err := node.Decode(&list)
	*names = maps.Collect(slices.All(list))
	return err
}

// classNames reads the "names" of a YAML file, or else classes.txt, whose line n names class n.
// A data set need not have either.
func (f *folder) classNames() (classNames, error) {
	configs := f.filter(func(name string) bool { return hasExtension(name, ".yaml") || hasExtension(name, ".yml") })
	for _, name := range append(configs, f.named("classes.txt")...) {
		text, err := f.text(name)
		if err != nil {
			return nil, err
		}
		config := struct{ Names classNames }{classNames{}}
		if hasExtension(name, ".txt") {
			for i, line := range lines(string(text)) {
				if line = strings.TrimSpace(line); line != "" {
					config.Names[i] = line
				}
			}
		} else if err := yaml.Unmarshal(text, &config); err != nil {
			return nil, fault.Malformed.Errorf("%s: %w", name, err)
		}
		if len(config.Names) > 0 {
			return config.Names, nil
		}
	}
	return nil, nil
}
