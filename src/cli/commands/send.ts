import { defineCommand } from '../command.js';
import { rejectsSettings, RejectsLog } from '../rejects.js';
import {
  inputSettings,
  kafkaSettings,
  kafkaSettingsOf,
  layoutOf,
  registryOf,
  topicCreationSettings,
  topicsOf,
} from '../settings/kafka.js';
import { fileSettings, readOptionsOf } from '../settings/mapping.js';
import { countOf, say } from '../terminal.js';

export const send = defineCommand({
  name: 'send',
  summary: "Put a file's pairs on the input topic",
  arguments: { '<files...>': 'Files to read; - is stdin' },
  settings: { ...kafkaSettings, ...topicCreationSettings, ...inputSettings, ...fileSettings, ...rejectsSettings },
  examples: ['l2ga send crawl.csv --brokers localhost:9092 --create-topics'],
  async run(values, files) {
    const { readPairs } = await import('../../files/read-pairs.js');
    const { NameCheck } = await import('../../files/name-check.js');
    const { checkOutputs } = await import('../../files/output.js');
    const { withAdmin } = await import('../../kafka/admin.js');
    const { kafkaClient } = await import('../../kafka/client.js');
    const { allTopics } = await import('../../kafka/names.js');
    const { sendPairs } = await import('../../operations/send-pairs.js');
    const { startProgress } = await import('../progress.js');

    const [kafka, topics, layout] = [kafkaClient(kafkaSettingsOf(values)), topicsOf(values), layoutOf(values)];
    if (layout) await withAdmin(kafka, (admin) => admin.create(allTopics(topics), layout));

    const rejects = new RejectsLog(values);
    await checkOutputs([rejects.path], files);
    const reading = { ...readOptionsOf(values), onReject: rejects.onReject, onNotice: say };
    const names = new NameCheck(reading.mapping ?? {});
    const pairs = readPairs(files, { ...reading, onRecord: names.onRecord });
    const progress = startProgress('Sending', false);
    const sent = await sendPairs(kafka, pairs, {
      topic: topics.input,
      format: values.inputFormat,
      registry: registryOf(values),
      onTooLarge: (record, reason) =>
        rejects.onReject({ file: files.join(), place: `id ${record.id}`, reason, record }),
      onProgress: (count) => progress.update(countOf(count, 'pair')),
    });
    say(`Sent ${countOf(sent, 'pair')} to ${topics.input}`);
    names.warnings().forEach(say);
    return rejects.finish();
  },
});
