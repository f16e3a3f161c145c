package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"streetcut/data/experiment"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
)

type evalCommand struct {
	Dataset string `arg:"" help:"A folder of labelled photos. If it has a validation split, that is what is scored."`
	Model   string `default:"street" placeholder:"FILE" help:"The model to score (the embedded one)."`
	JSON    bool   `help:"Print the scores as JSON, as fractions."`
	NoCRF   bool   `name:"no-crf" help:"Score the network's own classes."`
}

func (*evalCommand) Help() string {
	return "Example:\n  streetcut eval kitti/val --model mine.safetensors --json"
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
	_, _ = fmt.Fprintf(table, "mean\t%.1f\t%.1f\t%.1f\n", 100*s.MIoU, 100*s.MAP, 100*s.MAP50)
	return table.Flush()
}
