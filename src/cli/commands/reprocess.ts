import { L2gaError } from '../../util/error.js';
import { defineCommand, EXIT } from '../command.js';
import { custom, list, toggle } from '../setting.js';
import { inputOptionsOf, inputSettings, kafkaSettings, kafkaSettingsOf, topicsOf } from '../settings/kafka.js';
import { asTime } from '../settings/time.js';
import { countOf } from '../terminal.js';

const TIME = { placeholder: 'TIME' };

export const reprocess = defineCommand({
  name: 'reprocess',
  summary: 'Have the workers clean pairs again, with the model that they have now',
  settings: {
    since: custom('Pairs cleaned at this time or later: 2026-05-01T03:00Z, or 6h for six hours ago', asTime, TIME),
    until: custom('Pairs cleaned before this time', asTime, TIME),
    fromSource: list('Pairs of these sources', { placeholder: 'SOURCES' }),
    modelVersion: list('Pairs that these models cleaned; the start of a version will do', { placeholder: 'VERSIONS' }),
    all: toggle('Every pair in the refined topic'),
    dryRun: toggle('Count what would be sent, and send nothing'),
    ...kafkaSettings,
    ...inputSettings,
  },
  examples: ['l2ga reprocess --model-version 3f9a1c', 'l2ga reprocess --from-source shop-a --since 6h --dry-run'],
  async run(values) {
    const { since, until, fromSource: sources, modelVersion: modelVersions, pipeline, dryRun } = values;
    const choice = { since, until, sources, modelVersions };
    if (values.all !== Object.values(choice).every((condition) => condition === undefined)) {
      throw new L2gaError('usage', 'Choose pairs by --since, --until, --from-source or --model-version, or else --all');
    }
    if (since && until && since >= until) throw new L2gaError('usage', '--since must be before --until');
    const { kafkaClient } = await import('../../kafka/client.js');
    const { createInputReader } = await import('../../kafka/pairs.js');
    const { reprocess } = await import('../../operations/reprocess.js');

    const topics = topicsOf(values);
    const options = { pipeline, topics, dryRun, readInput: createInputReader(inputOptionsOf(values)) };
    const done = await reprocess(kafkaClient(kafkaSettingsOf(values)), choice, options);
    console.log(`${dryRun ? 'Would send' : 'Sent'} ${countOf(done.sent, 'pair')} to ${topics.input}.`);
    if (done.superseded) console.log(`Left ${done.superseded} that have a newer crawl or a tombstone.`);
    if (done.repeated) console.log(`Left ${done.repeated} that had been sent again already.`);
    if (done['too-large']) console.log(`Left ${done['too-large']} that are too large for the topic.`);
    for (const topic of done.otherTopics) console.log(`Left those that came from ${topic}: give it as --input-topic.`);
    if (done.hasEarlierTopic) console.log(`Left those from before ${topics.input} was deleted and made again.`);
    return done['too-large'] > 0 || done.hasEarlierTopic || done.otherTopics.length > 0 ? EXIT.rejected : EXIT.done;
  },
});
