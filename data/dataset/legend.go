package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"go.yaml.in/yaml/v3"

	"streetcut/data/mask"
	"streetcut/pipeline/scene"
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

// legend is what a data set says its classes are. A set need not say.
type legend struct {
	file    string
	names   classNames
	colours map[int][3]uint8
}

var pascal = legend{file: "Pascal VOC's list", names: maps.Collect(slices.All(strings.Fields("background aeroplane bicycle bird boat bottle bus car cat chair cow " +
	"diningtable dog horse motorbike person pottedplant sheep sofa train tvmonitor")))}

// legendFiles are the files that list classes, by rank. A line gives a name, and perhaps a colour or its own number.
// Lines of another form are headings or comments.
var legendFiles = []struct {
	names []string
	line  *regexp.Regexp
}{
	{[]string{"label_colors.txt"}, regexp.MustCompile(`^(?:(?P<r>\d+)\s+(?P<g>\d+)\s+(?P<b>\d+)\s+)?(?P<name>[^#].*)$`)},
	{[]string{"labelmap.txt"}, regexp.MustCompile(`^(?P<name>[^#:][^:]*)(?::\s*(?:(?P<r>\d+),\s*(?P<g>\d+),\s*(?P<b>\d+))?.*)?$`)},
	{[]string{"_classes.csv"}, regexp.MustCompile(`^"?(?P<number>\d+)"?\s*[,;\t]\s*"?(?P<name>.*?)"?[,;\s]*$`)},
	{[]string{"class_dict.csv"}, regexp.MustCompile(`^"?(?P<name>.+?)"?[,;][\s"]*(?P<r>\d+)"?[,;][\s"]*(?P<g>\d+)"?[,;][\s"]*(?P<b>\d+)[",;]*$`)},
	{[]string{"classes.txt", "class_names.txt", "obj.names", "_darknet.labels"}, regexp.MustCompile(`^(?P<name>.*)$`)},
}

// legend reads the "names" of a YAML file, or else one of legendFiles.
func (f *folder) legend() (legend, error) {
	settings, err := f.settings()
	if err != nil || len(settings.Names) > 0 {
		return legend{file: settings.file, names: settings.Names}, err
	}
	for _, kind := range legendFiles {
		for _, name := range f.named(kind.names...) {
			text, err := f.text(name)
			if err != nil {
				return legend{}, err
			}
			if l := parseLegend(name, string(text), kind.line); len(l.names) > 0 {
				return l, nil
			}
		}
	}
	return legend{}, nil
}

func parseLegend(file, text string, pattern *regexp.Regexp) legend {
	l, next := legend{file, classNames{}, map[int][3]uint8{}}, 0
	for _, line := range lines(text) {
		groups := pattern.FindStringSubmatch(strings.TrimSpace(line))
		if groups == nil || next == 0 && groups[0] == "__ignore__" { // which labelme counts as −1
			continue
		}
		number := func(group string) (n int, given bool) {
			if i := pattern.SubexpIndex(group); i > 0 {
				n, err := strconv.Atoi(groups[i])
				return n, err == nil
			}
			return 0, false
		}
		if own, given := number("number"); given {
			next = own
		}
		if name := strings.TrimSpace(groups[pattern.SubexpIndex("name")]); name != "" {
			l.names[next] = name
		}
		if r, given := number("r"); given {
			g, _ := number("g")
			b, _ := number("b")
			l.colours[next] = [3]uint8{uint8(r), uint8(g), uint8(b)}
		}
		next++
	}
	return l
}

// departsFrom reports whether it gives the values of a street layout other meanings than their usual ones.
func (l legend) departsFrom(layout Layout) bool {
	is := func(number int, name string) bool { return canonical(l.names[number]) == name }
	usual := is(7, "road") && is(26, "car") || is(0, "road") && is(13, "car")
	if layout == CamVid {
		usual = len(l.colours) == 0 && is(0, "sky") && is(8, "car")
	}
	return l.file != "" && !usual
}

// covers reports whether it names most values of a few label pictures. A YAML file is about YOLO's labels, and not about them.
func (l legend) covers(f *folder, candidates []candidate) bool {
	if strings.HasSuffix(l.file, "ml") {
		return false
	}
	const sample = 8
	named, all := 0, 0
	for i := 0; i < len(candidates); i += len(candidates)/sample + 1 {
		if m, err := mask.Read(f.path(candidates[i].masks[0])); err == nil {
			for _, v := range slices.DeleteFunc(m.Values, isVoid) {
				named, all = named+one(l.names[int(v)] != "" || v.IsColour() && len(l.colours) > 0), all+1
			}
		}
	}
	return 4*named >= 3*all
}

// byPalette returns the legend numbered as a palette is, if that has its colours in another order.
func (l legend) byPalette(palette map[mask.Value][3]uint8) legend {
	ordered := legend{l.file, classNames{}, map[int][3]uint8{}}
	for value, colour := range palette {
		for number, own := range l.colours {
			if own == colour && (ordered.names[int(value)] == "" || number == int(value)) {
				ordered.names[int(value)], ordered.colours[int(value)] = l.names[number], colour
			}
		}
		if ordered.names[int(value)] == "" && !isVoid(value) {
			return l
		}
	}
	if len(slices.Compact(slices.Sorted(maps.Values(ordered.names)))) < max(len(ordered.names), 1) { // as without a palette, where all are black
		return l
	}
	return ordered
}

// numbers returns the number in the list of each value that has one.
func (l legend) numbers(values []mask.Value, note func(string, ...any)) map[mask.Value]int {
	last, numbers := values[len(values)-1], map[mask.Value]int{}
	byColour := last.IsColour() || len(l.colours) > 0 && l.names[int(last)] == "" && last != scene.Void
	inOrder := !last.IsColour() && (slices.Equal(values, []mask.Value{0, scene.Void}) && l.names[scene.Void] == "" && (l.names[2] == "" || len(l.colours) == 0) ||
		len(values) == len(l.names) && len(values) > 2 && l.names[int(values[1])] == "" && len(l.colours) == 0)
	if inOrder && len(l.names) > 2 {
		note("The grey levels %v are taken for the classes of %s, in order.", values, l.file)
	}
	for i, value := range values {
		switch {
		case inOrder:
			numbers[value] = i
		case !byColour && value != scene.Void:
			numbers[value] = int(value)
		}
		for number, colour := range l.colours {
			isItsColour := (byColour || value == scene.Void && !inOrder) && mask.RGB(colour[0], colour[1], colour[2]) == value
			if old, found := numbers[value]; isItsColour && (!found || number < old) {
				numbers[value] = number
			}
		}
	}
	return numbers
}

// classesOf returns the name and the colour of each value that is a class, and notes those that are ignored.
func (l legend) classesOf(values []mask.Value, note func(string, ...any)) map[mask.Value]scene.Class {
	classes, numbers := map[mask.Value]scene.Class{}, l.numbers(values, note)
	areColours := values[len(values)-1].IsColour()
	if areColours && l.file != "" && len(l.colours) == 0 {
		note("%s gives no colours, so the masks' colours keep no names. List them in label_colors.txt, as lines of \"R G B name\".", l.file)
	}
	var ignored []mask.Value
	for _, value := range values {
		number, known := numbers[value]
		switch {
		case known && slices.Contains(voidNames, canonical(l.names[number])):
			ignored = append(ignored, value)
		case value == 0 && l.names[number] == "", value == 0 && !known && len(l.colours) == 0:
			classes[value] = scene.Class{Name: scene.Background}
		case known:
			if l.file != "" && l.names[number] == "" {
				note("%s has no name for the value %v. Its first class is the value 0.", l.file, value)
			}
			classes[value] = scene.Class{Name: l.names.of(number), Color: l.colours[number]}
		case areColours && len(l.colours) == 0:
			classes[value] = scene.Class{Name: value.String(), Color: value.Colour()}
		default:
			ignored = append(ignored, value)
		}
	}
	if ignored != nil {
		note("Pixels of %s %v are ignored.", english.PluralWord(len(ignored), "the value", "the values"), strings.Trim(fmt.Sprint(ignored), "[]"))
	}
	return classes
}

var voidNames = []string{"void", "ignore"}
