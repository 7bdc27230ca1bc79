"""fit.py STAGE FOLDER FAMILY: fits the scorer's trees with LightGBM, to the examples of every corpus but a family."""

import json
import sys
from pathlib import Path

import lightgbm
import numpy as np

PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": 16,
    "max_depth": 6,
    "min_data_in_leaf": 30,
    "min_sum_hessian_in_leaf": 2.0,
    "lambda_l2": 10,
    "max_bin": 63,
    # Thresholds drawn at random make smoother trees, which rank the changes of a new crawl better.
    "extra_trees": True,
    "monotone_constraints_method": "intermediate",
    "num_threads": 1,
    "seed": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbose": -1,
}
# Every candidate gets its trees, so they are few, and read features that cost little.
TREES = {
    "candidate": (60, {"learning_rate": 0.22, "feature_fraction": 0.5, "max_depth": 5}),
    "stated": (130, {"learning_rate": 0.12, "feature_fraction": 0.3, "extra_trees": False}),
    "change": (264, {"learning_rate": 0.06, "feature_fraction": 0.35, "num_leaves": 24, "max_depth": 7}),
}
# Some doubts are rare but decisive, and random thresholds on sampled features miss them. A few last trees read only those.
DOUBT_TREES = 36
DOUBTS = """
    fromHedge fromNegation fromWeakHedge isPiece amountIsUnusual claimed overOtherSlots overRivals support networkMargin
    formShare kind networkRival paraphraseCount numbersDiffer
""".split()
DOUBT_PARAMETERS = {
    "extra_trees": False,
    "feature_fraction": 1,
    "num_leaves": 6,
    "learning_rate": 0.25,
    "min_data_in_leaf": 10,
    "min_sum_hessian_in_leaf": 0.5,
    "lambda_l2": 3,
}
FEATURES = {
    "candidate": """
        wordingPrecision wordingUsage wordingRedundancy valueShare valueExpected valueWords spelledShare
        quotedPrecision quotedFramePrecision framePrecision frameUsage networkMargin amountIsUnusual
        networkPeak nameNear label fromHedge rarity position claimed slotFit isPiece endsClause
    """.split(),
    "stated": """
        support overRivals overOtherSlots matchFit matchCoverage wordsFound itemKind slotMatched slotNamed
        wordingOverChance valueSpelled spelledShare isAbbreviation networkMean nameNear fromNegation fromHedge
        isPiece rarity slotSpelled claimed formShare numbersDiffer networkMargin wordingRedundancy itemSpelled
        supportShare slotAligned knownRival amountIsUnusual networkRival paraphraseCount
        usageOverChance wordingPrecision networkPeak networkWhole framePrecision label position valueShare
    """.split(),
    # None says how many tables have the slot. Such features hold back the plain statements of a slot that is seldom filled.
    "change": """
        overRivals kind fromHedge quotedPrecision quotedFramePrecision support networkMean label spelledShare
        overOtherSlots oldWithinNew framePrecision wordingPrecision inTitle nameNear nameInside isListedElsewhere
        formShare claimed frameOverChance nameIsPart fromWeakHedge otherNameBefore position valueSpelled
        wordingRedundancy valueWords wordingUsage wordingOverChance slotListShare networkMargin numbersDiffer
        matchCoverage slotSpelled rarity isPiece amountIsUnusual supportInSameWords fromNegation overLonger
        networkWhole slotFitOverShare lengthIsUnusual endsClause slotNovelty slotNamed usageOverChance networkRival
        paraphraseCount itemSpelled
    """.split(),
}
# Real labels count most: an edit is easier than a real fault, and there are as many as we care to make.
ORIGIN_WEIGHTS = {
    "labelled": 1,
    "taught": 0.5,
    "withoutNetwork": 0.15,
    "planted": 0.1,
    "decoyed": 1.5,
    "hedged": 0.6,
    "appended": 0.5,
    "renamed": 0.5,
    "misread": 0.6,
    "borrowed": 0.5,
}
# Real crawls are what users bring. The other corpora are easier, and count for less.
EASY_WEIGHTS = {"candidate": 0.6, "stated": 1, "change": 0.4}
# The made-up corpora are small, and have the kinds of fault that are too rare in the others to be learned there.
WRITTEN_WEIGHT = 3
# Most right candidates are the table's own values, which are the easiest.
OWN_WEIGHT = 0.3
# One slot's examples are much alike. Past this many of the rarer answer, each counts for less.
BALANCE = 40


def slot_weights(slot, answer, weights):
    slots = np.unique(slot, return_inverse=True)[1]
    yes = np.bincount(slots, weights * answer)
    no = np.bincount(slots, weights * (1 - answer))
    return np.sqrt(BALANCE / np.maximum(BALANCE, np.minimum(yes, no)))[slots]


def read_examples(folder, layout, question, left_out):
    """Features, answers and weights for one question."""
    stage = "candidates" if question == "candidate" else "questions"
    suffix = stage if question == "candidate" else f"{stage}-without-{left_out}"
    names = layout["columns"] + [feature["name"] for feature in layout["features"][stage]]
    origin_weights = np.array([ORIGIN_WEIGHTS[origin] for origin in layout["origins"]])
    features, answers, weights = [], [], []
    for corpus in layout["corpora"]:
        if corpus["family"] == left_out:
            continue
        rows = np.fromfile(folder / f"{corpus['name']}.{suffix}", dtype=np.float32).reshape(-1, len(names))
        if question != "candidate":
            rows = rows[rows[:, 0] == (question == "change")]
        is_change, answer, origin, slot, weight = rows[:, : len(layout["columns"])].T
        own_weight = WRITTEN_WEIGHT if corpus["family"] == "written" else 1 if corpus["isListing"] else EASY_WEIGHTS[question]
        weight = weight * origin_weights[origin.astype(int)] * own_weight
        if question == "candidate":
            weight *= np.where(is_change, 1, OWN_WEIGHT)
        features.append(rows[:, [names.index(name) for name in FEATURES[question]]])
        answers.append(answer)
        weights.append(weight * slot_weights(slot, answer, weight))
    return np.concatenate(features), np.concatenate(answers), np.concatenate(weights)


def fit(folder, layout, question, left_out):
    features, answers, weights = read_examples(folder, layout, question, left_out)
    directions = {feature["name"]: feature for feature in layout["features"]["questions"]}
    side = "stated" if question == "stated" else "change"
    count, own = TREES[question]
    parameters = {**PARAMETERS, **own, "monotone_constraints": [directions[name][side] for name in FEATURES[question]]}

    def boost(parameters, count, earlier=None):
        examples = lightgbm.Dataset(features, answers, weight=weights, params=parameters)
        return lightgbm.train(parameters, examples, count, init_model=earlier)

    booster = boost(parameters, count)
    if question != "candidate":
        doubts = [column for column, name in enumerate(FEATURES[question]) if name in DOUBTS]
        booster = boost({**parameters, **DOUBT_PARAMETERS, "interaction_constraints": [doubts]}, DOUBT_TREES, booster)
    return flatten(booster, FEATURES[question])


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


def main(stage, folder, left_out):
    folder = Path(folder)
    layout = json.loads((folder / "examples.json").read_text())
    out = folder / f"without-{left_out}.json"
    scorer = {} if stage == "candidates" else json.loads(out.read_text())
    for question in ["candidate"] if stage == "candidates" else ["stated", "change"]:
        scorer[question] = fit(folder, layout, question, left_out)
    out.write_text(json.dumps(scorer, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
