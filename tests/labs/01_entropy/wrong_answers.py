"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "compute_entropy": ["return float(0 < y.sum() < len(y))"],
    "split_dataset": ["return node_indices, []"],
    "compute_information_gain": ["return compute_entropy(y[node_indices])"],
    "get_best_split": ["return 0 if compute_entropy(y[node_indices]) else -1"],
}
