package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"streetcut/pipeline/fault"
)

// classNames gives class numbers their names.
type classNames map[int]string

func (names classNames) of(number int) string {
	return cmp.Or(names[number], fmt.Sprint("class ", number))
}

// UnmarshalYAML reads a list of names, or a dictionary by number.
func (names *classNames) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.MappingNode {
		var byText map[string]string // what was converted from JSON has quoted numbers
		*names = classNames{}
		err := node.Decode(&byText)
		for text, name := range byText {
			number, notNumber := strconv.Atoi(text)
			if notNumber != nil {
				return fmt.Errorf("the names have %q in place of a class's number", text)
			}
			(*names)[number] = name
		}
		return err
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
		} else if !bytes.Contains(text, []byte("names")) {
			continue // some other tool's settings
		} else if err := yaml.Unmarshal(text, &config); err != nil {
			return nil, fault.Malformed.Errorf("%s: %w", name, err)
		}
		if len(config.Names) > 0 {
			return config.Names, nil
		}
	}
	return nil, nil
}
