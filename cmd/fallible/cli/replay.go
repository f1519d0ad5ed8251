package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/fallible/fallible/client/play"
	"github.com/fallible/fallible/cmd/internal/recap"
)

// A replayFile is where the page that explains a lesson goes, unless it is empty.
type replayFile string

func (f *replayFile) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(f), "replay", "", "write a page that explains the lesson to this .html `file`")
}

// check says why the page could not be written. Its extension keeps it apart from
// every result and target.
func (f replayFile) check(app *app) error {
	if f == "" {
		return nil
	}
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(string(f)))) {
		return errors.New("--replay needs a file whose name ends in .html")
	}
	if err := app.checkOutput(string(f)); err != nil {
		return fmt.Errorf("--replay: %w", err)
	}
	return nil
}

// write writes the page, even after an interrupt, and returns what a report says of it.
func (f replayFile) write(ctx context.Context, c recap.Recap) (play.Field, error) {
	if f == "" {
		return play.Field{}, nil
	}
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), glance)
		defer cancel()
	}
	if err := c.WriteFile(ctx, string(f)); err != nil {
		return play.Field{}, failure{fmt.Errorf("%s was not written: %s", f, explain(err))}
	}
	return play.Field{Label: "replay", Text: string(f), JSON: map[string]any{"replay_file": f}}, nil
}
