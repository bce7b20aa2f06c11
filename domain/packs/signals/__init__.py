"""Measuring the signals by which the parts of a corpus are scored.

To add a signal:

1. Declare it in `domain/packs/weights.py`, in the group that it is evidence of. If its values do
   not lie between 0 and 1, list it in `RELATIVE` there too.
2. Add one entry, from the signal to its values, to the dictionary that fits:

   - `matches.find`, if it compares the task with a file (`of_files`) or a part (`of_parts`);
   - `history.of_files`, if it comes from commits or pull requests;
   - `priors.of`, if it depends on what sort of thing a part is;
   - `measure.measure` (`reached`), if it depends on the seeds or the walk from them;
   - `second_pass.of_files`, if it depends on which files are best.

3. If its weight is `FITTED`, run `benchmarks.ranker.fit`.
4. Raise `RULE` in `weights.py`, and record the golden packs again.

Scores, reasons, `--explain` and the console's bars follow from the declaration.
"""
