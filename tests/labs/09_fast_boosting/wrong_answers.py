"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "quantile_bins": [{"len(candidates) > max_bin": "False"}],
    "gradient_histograms": [{"weights=g, ": "", "weights=h, ": ""}],
    "best_histogram_split": [{"np.argmax(gains)": "0"}],
    "sibling_histograms": [
        "sides = left_rows, right_rows\n"
        "return [gradient_histograms(bins, g, h, rows, G.shape[1] - 1) for rows in sides]"
    ],
    "fit_histogram_booster": [{"margins + tree_output(tree, X)": "margins"}],
    "early_stopping": [{"rounds_run - best_round >= patience": "False"}],
}

# Right on most small, tidy cases. Each must still fail a public case.
SLIPS = {
    "quantile_bins: bins of one byte": {"return cuts, bins": "return cuts, bins.astype(np.uint8)"},
    "gradient_histograms: bins of one byte": {"bins[rows].T": "bins[rows].T.astype(np.uint8)"},
    "early_stopping: no loss is below zero": {"loss < best_loss": "abs(loss) < abs(best_loss)"},
}
