"""Wrong answers: each is a whole answer, or edits of the model answer."""

# The main idea left out. Each must earn a quarter of the points at most.
WITHOUT_THE_IDEA = {
    "smoothed_target_means": [
        {" + smooth * overall) / (counts[seen] + smooth)": ") / counts[seen]"}
    ],
    "ordered_target_statistics": ["return np.full(len(y), prior)"],
    "best_category_subset": [{"np.argsort(G / (H + reg_lambda))": "np.arange(len(G))"}],
    "grow_best_first": [{"np.argmax([gain for _, _, (_, _, gain) in leaves])": "0"}],
    "draw_rows_and_columns": [{"rng.choice(n, size=size, replace=False)": "np.arange(size)"}],
    "softmax_probabilities": ["return np.full(margins.shape, 1 / margins.shape[1])"],
    "softmax_gradients": [{"p - is_own_class": "p"}],
}
