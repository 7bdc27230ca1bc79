// Step 3 of a finding: from named features to a probability. No evidence is weighed anywhere else.
import { Frequencies } from '../../util/frequencies.js';
import { sigmoid } from '../../nn/matrix.js';
import type { Question } from '../questions.js';
import type { FeatureGroup } from './feature.js';
import { featuresNamed, type NamedFeature, readFeatures } from './features/index.js';
import { Trees, type TreesData } from './trees.js';

/** `quick` has a few trees on a few cheap features. It settles the plain questions, which are most, and `full` the rest. */
type Stages<T> = Record<'quick' | 'full', T>;

/** For the two questions: does the text state the item, and is the change right? */
export type ScorerData = Record<'stated' | 'change', Stages<TreesData>>;

/** The quick trees' answer stands if it is outside these. A change that is likely always gets the full trees. */
const PLAIN = { stated: [0.05, 0.95], change: [0.08, 1] };

const MAX_REASONS = 3;
/** A group that moves the log odds by less is no reason. */
const LEAST_CREDIT = 0.3;

class Stage {
  readonly features: NamedFeature[];
  private readonly trees: Trees;
  private readonly values: Float32Array;

  constructor(data: TreesData) {
    this.trees = new Trees(data);
    this.features = featuresNamed(this.trees.features);
    this.values = new Float32Array(this.features.length);
  }

  probability(question: Question): number {
    return sigmoid(this.trees.logOdds(readFeatures(question, this.features, this.values)));
  }

  credits(question: Question): Float64Array {
    return this.trees.credits(readFeatures(question, this.features, this.values));
  }
}

const topicOf = ({ kind }: Question): keyof ScorerData => (kind === 'stated' ? 'stated' : 'change');

export class Scorer {
  private readonly stages: Record<keyof ScorerData, Stages<Stage>>;

  constructor({ stated, change }: ScorerData) {
    const stagesOf = ({ quick, full }: Stages<TreesData>): Stages<Stage> => ({
      quick: new Stage(quick),
      full: new Stage(full),
    });
    this.stages = { stated: stagesOf(stated), change: stagesOf(change) };
  }

  probability(question: Question): number {
    const topic = topicOf(question);
    const { quick, full } = this.stages[topic];
    const guess = quick.probability(question);
    return guess < PLAIN[topic][0] || guess > PLAIN[topic][1] ? guess : full.probability(question);
  }

  /** In plain words: what counted most for the answer `isYes`, and then what counted most against it. */
  reasons(question: Question, isYes: boolean): string[] {
    const { full } = this.stages[topicOf(question)];
    const credits = full.credits(question);
    const byGroup = new Frequencies<FeatureGroup>();
    full.features.forEach(({ group }, i) => {
      // What the trees make of an unknown value says nothing of its group.
      if (group.ofChange ? question.current : question.mention) byGroup.add(group, isYes ? credits[i] : -credits[i]);
    });
    const sentence = (group: FeatureGroup, isInFavour: boolean): string =>
      ((question.kind !== 'stated' && group.ofChange) || group)[isInFavour ? 'inFavour' : 'against'];
    const ranked = byGroup.ranked();
    const main = ranked.filter(([, credit], rank) => credit >= LEAST_CREDIT || rank === 0).slice(0, MAX_REASONS);
    const doubts = ranked
      .slice(main.length)
      .slice(-1)
      .filter(([, credit]) => credit <= -LEAST_CREDIT);
    return [
      ...main.map(([group]) => sentence(group, isYes)),
      ...doubts.map(([group]) => `but ${sentence(group, !isYes)}`),
    ];
  }
}
