package cli

import (
	"github.com/spf13/cobra"

	"github.com/fallible/fallible/cmd/internal/compare"
)

func newCompare(app *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare FIRST SECOND",
		Short: "Prove two results equal, or show where they differ",
		Long: `Prove two files or formulas equal, or show where they differ: a shortest word, or an
assignment that can spare none of its ones. Variables and letters are matched by name.
The status is 0 if they are equal, 1 if they are not, and 2 for bad input.`,
		Example: `  fallible compare old-server.dot new-server.dot
  fallible compare plant.xml cutsets.pla
  fallible compare 'a&b | a&c' 'a & (b | c)'`,
		Args: arguments(2, 2),
	}
	var outputs [2]string
	cmd.Flags().StringVar(&outputs[0], "first-output", "", "the output of FIRST to compare, by `name` or index")
	cmd.Flags().StringVar(&outputs[1], "second-output", "", "the output of SECOND to compare, by `name` or index")
	asJSON := cmd.Flags().Bool("json", false, "print one object in place of the report")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := compare.Targets(cmd.Context(), [2]string(args), outputs)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(app.stdout, c.JSON())
		} else {
			err = c.Print(app.stdout)
		}
		if err == nil && !c.Equal() {
			return errQuiet
		}
		return err
	}
	return cmd
}
