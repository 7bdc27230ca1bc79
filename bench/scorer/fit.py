"""fit.py EXAMPLES_FOLDER OUT.json [FAMILY_TO_LEAVE_OUT]: fits the scorer's trees with LightGBM."""

import json
import sys
from pathlib import Path

import lightgbm
import numpy as np

PARAMETERS = {
    "objective": "cross_entropy",
    "learning_rate": 0.06,
    "num_leaves": 20,
    "max_depth": 7,
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 3.0,
    "lambda_l2": 10,
    "feature_fraction": 0.15,
    "max_bin": 63,
    "monotone_constraints_method": "intermediate",
    "num_threads": 1,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# Thresholds drawn at random make smoother trees, which rank the changes of a new corpus better.
FULL_PARAMETERS = {"stated": PARAMETERS, "change": {**PARAMETERS, "extra_trees": True, "learning_rate": 0.08}}
TREES = {"stated": 240, "change": 400}
# With another seed, one slot's changes all cross the threshold together. The mean of several fits is steadier.
SEEDS = {"stated": [1], "change": [1, 2, 3]}
# The quick trees settle plain questions from features that cost little to read.
QUICK_TREES = 30
QUICK_PARAMETERS = {**PARAMETERS, "learning_rate": 0.3, "num_leaves": 12, "feature_fraction": 0.7}
QUICK_FEATURES = {
    "stated": """matchFit matchCoverage matchCharacters wordsFound supportRoughScore supportOverRival supportIsHedged
        supportIsInPack matchIsAnotherValue isMisfiled networkMean networkElsewhere contextAgreement slotStatedShare
        nameAnywhere slotQuantityShare itemShare claimed""".split(),
    "change": """roughScore agreement contextAgreement networkMean byLabel byKnownValue byParaphrase byOpening slotFit
        nameAdjacent matchCoverage supportRoughScore replaces addsToListed length inFirstLine slotStatedShare""".split(),
}
# Real labels count most: a planted fault is easier than a real one, and there are as many as we care to make.
ORIGIN_WEIGHTS = {
    "labelled": 1,
    "unjudged": 0.2,
    "planted": 0.12,
    "miscut": 0.5,
    "decoyed": 0.4,
    "appended": 0.25,
    "renamed": 0.5,
    "hedged": 0.8,
    "withoutNetwork": 0.4,
    "withoutStatistics": 0.4,
}
# An arguable change is not wrong, but nobody misses it: it counts a little, and mostly against.
ARGUABLE_WEIGHT, ARGUABLE_ANSWER = 0.2, 0.2
# Real crawls are what users bring. The other corpora are easier, and their changes count for less.
EASY_WEIGHT = 0.6
# One slot's examples are much alike. Past this many of the rarer answer, each counts for less.
BALANCE = 40


def slot_weights(rows, weights, balance):
    slots = np.unique(rows[:, 3], return_inverse=True)[1]
    yes = np.bincount(slots, weights * rows[:, 1])
    no = np.bincount(slots, weights * (1 - rows[:, 1]))
    return np.sqrt(balance / np.maximum(balance, np.minimum(yes, no)))[slots]


def read_examples(folder, layout, question, left_out):
    """Features, answers and weights for one question, of every corpus but a family."""
    width = len(layout["columns"]) + len(layout["features"])
    origin_weights = np.array([ORIGIN_WEIGHTS[origin] for origin in layout["origins"]])
    features, answers, weights = [], [], []
    for corpus in layout["corpora"]:
        if corpus["family"] == left_out:
            continue
        rows = np.fromfile(folder / f"{corpus['name']}.examples", dtype=np.float32).reshape(-1, width)
        rows = rows[rows[:, 0] == (question == "change")]
        answer, origin = rows[:, 1], rows[:, 2].astype(int)
        features.append(rows[:, len(layout["columns"]) :])
        answers.append(np.where(answer == 0.5, ARGUABLE_ANSWER, answer))
        weight = origin_weights[origin] * np.where(answer == 0.5, ARGUABLE_WEIGHT, 1)
        if question == "change" and not corpus["isListing"]:
            weight *= EASY_WEIGHT
        weights.append(weight * slot_weights(rows, weight, BALANCE))
    return np.concatenate(features), np.concatenate(answers), np.concatenate(weights)


def fit(layout, question, left_out, folder):
    features, answers, weights = read_examples(folder, layout, question, left_out)
    names = [feature["name"] for feature in layout["features"]]

    def fit_on(chosen, parameters, trees):
        columns = [names.index(name) for name in chosen]
        directions = [layout["features"][column][question] for column in columns]
        examples = lightgbm.Dataset(features[:, columns], answers, weight=weights, params=parameters)
        return flatten(lightgbm.train({**parameters, "monotone_constraints": directions}, examples, trees), chosen)

    return {
        "quick": fit_on(QUICK_FEATURES[question], QUICK_PARAMETERS, QUICK_TREES),
        "full": mean_of(
            [fit_on(names, {**FULL_PARAMETERS[question], "seed": seed}, TREES[question]) for seed in SEEDS[question]]
        ),
    }


def mean_of(fits):
    """One set of trees whose log odds are the mean of those of the flattened `fits`."""
    mean = {key: [] for key in fits[0]} | {"features": fits[0]["features"]}
    for trees in fits:
        offset = len(mean["feature"])
        mean["roots"] += [offset + root for root in trees["roots"]]
        mean["right"] += [right and offset + right for right in trees["right"]]
        mean["value"] += [round(value / len(fits), 4) for value in trees["value"]]
        for key in ("feature", "threshold", "unknownGoesRight"):
            mean[key] += trees[key]
    return mean


def flatten(booster, names):
    """The trees in the form of TreesData in src/clean/scorer/trees.ts: each node is followed by its left child."""
    trees = {key: [] for key in ("roots", "feature", "threshold", "right", "unknownGoesRight", "value")}

    def add(node):
        """Returns the node's mean value and its weight."""
        at = len(trees["feature"])
        threshold = min(node.get("threshold", 0), 1e30)
        # A feature that was never unknown in fitting is read as 0.
        unknown_goes_left = node.get("default_left") if node.get("missing_type") == "NaN" else threshold >= 0
        trees["feature"].append(node.get("split_feature", -1))
        trees["threshold"].append(float(f"{threshold:.5g}") if abs(threshold) > 1e-30 else 0)
        trees["unknownGoesRight"].append(int(not unknown_goes_left))
        trees["right"].append(0)
        trees["value"].append(0)
        if "leaf_value" in node:
            value, weight = node["leaf_value"], node.get("leaf_weight", 1)
        else:
            left, left_weight = add(node["left_child"])
            trees["right"][at] = len(trees["feature"])
            right, right_weight = add(node["right_child"])
            weight = left_weight + right_weight
            value = (left * left_weight + right * right_weight) / weight
        trees["value"][at] = round(value, 4)
        return value, weight

    for tree in booster.dump_model()["tree_info"]:
        trees["roots"].append(len(trees["feature"]))
        add(tree["tree_structure"])
    return {"features": names, **trees}


def main(folder, out, left_out=None):
    layout = json.loads((Path(folder) / "examples.json").read_text())
    scorer = {question: fit(layout, question, left_out, Path(folder)) for question in TREES}
    Path(out).write_text(json.dumps(scorer, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
