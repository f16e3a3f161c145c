package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"streetcut/data/experiment"
	"streetcut/pipeline"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/model"
	"streetcut/pipeline/scene"
)

type evalCommand struct {
	Dataset string `arg:"" help:"A folder of labelled photos. If it has a validation split, that is what is scored."`
	Model   string `default:"street" placeholder:"FILE" help:"The model to score (the embedded one)."`
	JSON    bool   `help:"Print the scores as JSON, as fractions."`
	Table   bool   `help:"Print Table 4.1 of the thesis: the baselines, each rule for K, and the default model."`
	NoCRF   bool   `name:"no-crf" help:"Score the network's own classes."`
}

func (*evalCommand) Help() string {
	return "Examples:\n  streetcut eval kitti/val --json\n  streetcut eval kitti/val --model thesis.safetensors --table"
}

func (c *evalCommand) Run(a *app) error {
	set, err := a.openDataset(c.Dataset)
	if err != nil {
		return err
	}
	s, err := a.segmenter(c.Model)
	if err != nil {
		return err
	}
	if c.NoCRF {
		s.Model = s.Model.Clone()
		s.Model.Kernels.Bilateral.Weight, s.Model.Kernels.Spatial.Weight = 0, 0
	}
	examples, err := experiment.ToScore(set, s.Model.Classes)
	if err != nil {
		return err
	}
	if len(set.Val) == 0 && len(set.Train) > 0 {
		a.note("%s has no validation folder, so all its photos are scored, also any that the model was trained on.", c.Dataset)
	}
	if c.Table {
		return c.table(a, s, examples)
	}
	bar := a.progress("Scoring")
	scores, err := experiment.Evaluate(a.ctx, s, examples, func(experiment.Scored) error {
		bar.advance(examples.Len())
		return nil
	})
	if bar.close(); err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(a.stdout).Encode(scores.Scores())
	}
	return printScores(a.stdout, s.Model.Classes, scores.Scores())
}

func (c *evalCommand) table(a *app, s pipeline.Segmenter, examples scene.Examples) error {
	street, err := a.segmenter(model.StreetName)
	if err != nil {
		return err
	}
	segmenters := []pipeline.Segmenter{s}
	if s.Model.Preset == model.Thesis && slices.Equal(s.Model.Classes, street.Model.Classes) {
		segmenters = append(segmenters, street)
	}
	bar := a.progress("Scoring")
	t, err := experiment.NewTable(a.ctx, segmenters, examples, func() { bar.advance(examples.Len()) })
	if bar.close(); err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(a.stdout).Encode(t)
	}
	out := tabwriter.NewWriter(a.stdout, 8, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(out, "predictor\tdownsampling\tforeground\tK\t%s AP\tAP50\n", t.Class)
	for _, row := range t.Rows {
		factor := ""
		if row.Factor > 0 {
			factor = fmt.Sprint(row.Factor)
		}
		_, _ = fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%.1f\t%.1f\n", row.Name, factor, row.Foreground, row.K, 100*row.AP, 100*row.AP50)
	}
	return out.Flush()
}

func printScores(out io.Writer, classes scene.Classes, s metrics.Scores) error {
	table := tabwriter.NewWriter(out, 8, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "class\tIoU\tAP\tAP50")
	for _, class := range classes {
		row := class.Name
		for _, column := range []map[string]float64{s.IoU, s.AP, s.AP50} {
			if value, ok := column[class.Name]; ok {
				row += fmt.Sprintf("\t%.1f", 100*value)
			} else {
				row += "\t-"
			}
		}
		_, _ = fmt.Fprintln(table, row)
	}
	ap, ap50 := meanAPs(s)
	_, _ = fmt.Fprintf(table, "mean\t%.1f\t%s\t%s\n", 100*s.MIoU, ap, ap50)
	return table.Flush()
}

// meanAPs returns AP and AP50 in points, or dashes if there was no instance to find.
func meanAPs(s metrics.Scores) (ap, ap50 string) {
	if len(s.AP) == 0 {
		return "-", "-"
	}
	return fmt.Sprintf("%.1f", 100*s.MAP), fmt.Sprintf("%.1f", 100*s.MAP50)
}
