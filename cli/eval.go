package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"streetcut/app/evaluations"
	"streetcut/data/home"
	"streetcut/data/hub"
	"streetcut/pipeline/metrics"
	"streetcut/pipeline/scene"
)

type evalCommand struct {
	Dataset string `arg:"" help:"A folder of labelled photos. What is scored is its validation split, or else what the model's training held out of it, or else its test split, or else all."`
	Model   string `default:"street" placeholder:"FILE" help:"The model to score: a file, or the embedded street or thesis (street)."`
	All     bool   `xor:"photos" help:"Score every photo."`
	Test    bool   `xor:"photos" help:"Score the test photos."`
	JSON    bool   `help:"Print the scores as JSON, as fractions."`
	Table   bool   `help:"Print Table 4.1 of the thesis: the baselines, each rule for K, and the default model."`
	NoCRF   bool   `name:"no-crf" help:"Score the network's own classes."`
	preciseFlag
}

func (*evalCommand) Help() string {
	return "Examples:\n  streetcut eval kitti/val --json\n  streetcut eval kitti/val --model thesis --table"
}

func (c *evalCommand) Run(a *invocation) error {
	if c.Table && c.Precise {
		return errors.New("--table scores the cuts themselves, and takes no --precise")
	}
	set, err := a.openMasks(c.Dataset)
	if err != nil {
		return err
	}
	m, err := home.Model(c.Model)
	if err != nil {
		return err
	}
	if c.NoCRF {
		m = new(*m) // the embedded one is shared
		m.Kernels.Bilateral.Weight, m.Kernels.Spatial.Weight = 0, 0
	}
	scoring, err := evaluations.NewScoring(a.ctx, a.engine, m, set, evaluations.Wanted(c.All, c.Test), a.downloading(hub.Backbone))
	if err != nil {
		return err
	}
	if err := c.loadSAM(a); err != nil {
		return err
	}
	scoring.Precise = c.Precise
	if scoring.Choice != evaluations.Validation {
		a.note("%s: scoring %s.", c.Dataset, scoring.Choice)
	}
	bar := a.progress("Scoring")
	advance := func() { bar.advance(len(scoring.Items)) }
	if c.Table {
		table, err := scoring.Table(a.ctx, advance)
		bar.close()
		if err != nil {
			return err
		}
		return c.printTable(a, table)
	}
	scores, err := scoring.Evaluate(a.ctx, func(evaluations.Scored) error { advance(); return nil })
	bar.close()
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(a.stdout).Encode(scores.Scores())
	}
	return printScores(a.stdout, m.Classes, scores.Scores())
}

func (c *evalCommand) printTable(a *invocation, t evaluations.Table) error {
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
	_, _ = fmt.Fprintln(table, "class\tIoU\tAP\tAP50\tPQ\tF1\tcount error")
	for _, class := range classes {
		row := class.Name
		for _, column := range s.Columns() {
			if value, ok := column[class.Name]; ok {
				row += fmt.Sprintf("\t%.1f", 100*value)
			} else {
				row += "\t-"
			}
		}
		_, _ = fmt.Fprintln(table, row)
	}
	ap, ap50 := meanAPs(s)
	_, _ = fmt.Fprintf(table, "mean\t%.1f\t%s\t%s\t%.1f\n", 100*s.MIoU, ap, ap50, 100*s.MPQ)
	return table.Flush()
}

// meanAPs returns AP and AP50 in points, or dashes if there was no instance to find.
func meanAPs(s metrics.Scores) (ap, ap50 string) {
	if len(s.AP) == 0 {
		return "-", "-"
	}
	return fmt.Sprintf("%.1f", 100*s.MAP), fmt.Sprintf("%.1f", 100*s.MAP50)
}
