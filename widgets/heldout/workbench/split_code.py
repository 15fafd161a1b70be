"""For the downloaded notebook: code templates that give each strategy's rows."""

SPLITTER_IMPORTS = {
    "random": ["KFold", "train_test_split"],
    "stratified": ["StratifiedKFold", "train_test_split"],
    "group": ["GroupKFold", "GroupShuffleSplit"],
    "time": ["TimeSeriesSplit"],
    "group_time": [],
}
SPLIT_CODE = {
    "random": """
        development, test = train_test_split(rows, test_size={test_size}, random_state={seed})
        folds = KFold({n_splits}, shuffle=True, random_state={seed}).split(development)
        """,
    "stratified": """
        classes = pd.factorize(y)[0]  # Codes, so that the split does not depend on names.
        development, test = train_test_split(
            rows, test_size={test_size}, stratify=classes, random_state={seed}
        )
        splitter = StratifiedKFold({n_splits}, shuffle=True, random_state={seed})
        folds = splitter.split(development, classes[development])
        """,
    "group": """
        groups = pd.factorize(table[{groups!r}])[0]  # Codes, so that names do not matter.
        splitter = GroupShuffleSplit(1, test_size={test_size}, random_state={seed})
        development, test = next(splitter.split(rows, groups=groups))
        splitter = GroupKFold({n_splits}, shuffle=True, random_state={seed})
        folds = splitter.split(development, groups=groups[development])
        """,
    "time": """
        time = np.unique(table[{times!r}], return_inverse=True)[1]  # 0 for the earliest.
        development, test = rows[time < {first_test_time}], rows[time >= {first_test_time}]
        folds = [  # Rows of one time stay together.
            [np.isin(time[development], part) for part in fold]
            for fold in TimeSeriesSplit({n_splits}).split(range({first_test_time}))
        ]
        """,
    "group_time": """
        groups, times = table[{groups!r}].to_numpy(), table[{times!r}].to_numpy()


        def split_by_group_and_time(groups, times, shares, seed):
            \"\"\"For each share, return training rows, and later rows of other groups.\"\"\"
            codes = pd.factorize(groups)[0]
            time_rank = pd.Series(times).rank().to_numpy()
            mean_rank = np.bincount(codes, time_rank) / np.bincount(codes)
            order = np.lexsort((np.random.default_rng(seed).permutation(len(mean_rank)), mean_rank))
            group_rank = pd.Series(order.argsort()[codes]).rank().to_numpy()
            low, high = np.minimum(time_rank, group_rank), np.maximum(time_rank, group_rank)
            cuts = np.unique(low[low > high.min()])
            held_out = len(low) - np.searchsorted(np.sort(low), cuts)
            share = held_out / (held_out + np.searchsorted(np.sort(high), cuts))
            steps = np.arange(len(shares))
            nearest = np.array([np.abs(share - target).argmin() for target in shares])
            offsets = np.minimum(np.maximum.accumulate(nearest - steps), len(cuts) - len(shares))
            cuts = cuts[offsets + steps]
            return [
                (np.flatnonzero(high < start), np.flatnonzero((start <= low) & (low < stop)))
                for start, stop in zip(cuts, [*cuts[1:], np.inf])
            ]


        [(development, test)] = split_by_group_and_time(groups, times, [{test_size}], {seed})
        shares = np.arange({n_splits}, 0, -1) / ({n_splits} + 1)
        folds = split_by_group_and_time(groups[development], times[development], shares, {seed})
        """,
}
