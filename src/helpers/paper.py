"""The figures that the paper publishes. Each is a single run, scored on the official test set."""

import pandas as pd

CITATION = (
    "Flor Miriam Plaza-del-Arco, M. Dolores Molina-González, L. Alfonso Ureña-López and M. Teresa Martín-Valdivia. "
    "SINAI at IberLEF-2021 DETOXIS task: Exploring Features as Tasks in a Multi-task Learning Approach to Detecting "
    "Toxic Comments. IberLEF 2021, Málaga, Spain. CC BY 4.0."
)

# Tables 1 and 2.
RUNS = pd.DataFrame(
    [
        ("1", 0.6084, 0.7421, 0.2722, 0.5065, 0.7419),
        ("2", 0.6172, 0.7344, 0.3425, 0.4638, 0.7441),
        ("3", 0.6406, 0.7389, 0.2499, 0.4580, 0.7396),
        ("4", 0.6125, 0.7425, 0.2361, 0.4892, 0.7553),
        ("5", 0.6461, 0.7495, 0.2612, 0.4957, 0.7654),
    ],
    columns=["run", "f1", "cem", "rbp", "pearson", "accuracy"],
).set_index("run")

# Tables 3 and 4, which are excerpts of the leaderboards. The organisers' baseline has no rank.
SUBTASK1_RANKING = (
    pd.DataFrame(
        [
            ("SINAI (run 5)", 1, 0.6461),
            ("GuillemGSubies", 2, 0.6000),
            ("AI-UPV", 3, 0.5996),
            ("ToxicityAnalizers", 12, 0.4562),
            ("BOWClassifier", None, 0.1837),
            ("JOREST", 31, 0.0246),
        ],
        columns=["team", "rank", "f1"],
    )
    .astype({"rank": "Int64"})
    .set_index("team")
)

SUBTASK2_RANKING = (
    pd.DataFrame(
        [
            ("SINAI (run 5)", 1, 0.7495, 0.2612, 0.4957, 0.7654),
            ("Team Sabari", 2, 0.7428, 0.2670, 0.5014, 0.7464),
            ("DCG", 3, 0.7300, 0.3925, 0.4544, 0.7329),
            ("ToxicityAnalizers", 11, 0.6332, 0.0709, 0.1805, 0.6139),
            ("BOWClassifier", None, 0.6318, 0.1657, 0.1688, 0.7329),
            ("JosepCarles LNR", 24, 0.5376, 0.0705, 0.0072, 0.4949),
        ],
        columns=["team", "rank", "cem", "rbp", "pearson", "accuracy"],
    )
    .astype({"rank": "Int64"})
    .set_index("team")
)
