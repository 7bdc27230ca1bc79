import { defineCommand, EXIT, type ExitStatus } from '../command.js';
import { integer, text } from '../setting.js';
import { backendSettings, useBackend } from '../settings/cleaning.js';
import {
  deliverySettings,
  inputOptionsOf,
  inputSettings,
  kafkaSettings,
  kafkaSettingsOf,
  layoutOf,
  topicCreationSettings,
  topicsOf,
} from '../settings/kafka.js';
import { modelStoreSettings, redisOf, redisSettings } from '../settings/services.js';
import { printable } from '../terminal.js';

export const doctor = defineCommand({
  name: 'doctor',
  summary: 'Check TensorFlow and, if they are given, Kafka, the topics and Redis',
  settings: {
    model: text('A model file to check', { placeholder: 'FILE' }),
    limit: integer('How many records of the input topic to show', { default: 3, min: 0 }),
    ...kafkaSettings,
    ...topicCreationSettings,
    ...deliverySettings,
    ...inputSettings,
    ...redisSettings,
    ...modelStoreSettings,
    ...backendSettings,
  },
  examples: ['l2ga doctor', 'l2ga doctor --brokers localhost:9092 --redis redis://localhost:6379 --create-topics'],
  async run(values) {
    const { kafkaClient } = await import('../../kafka/client.js');
    const { diagnose } = await import('../../operations/doctor/doctor.js');

    useBackend(values);
    const { pipeline, model, modelStore, limit } = values;
    const kafka = {
      kafka: kafkaClient(kafkaSettingsOf(values)),
      pipeline,
      topics: topicsOf(values),
      createTopics: layoutOf(values),
      guarantee: values.delivery,
      sessionTimeoutMs: values.sessionTimeout,
      outputFormat: values.outputFormat,
      input: inputOptionsOf(values),
      limit,
    };
    const diagnoses = diagnose({
      pipeline,
      model,
      modelStore,
      kafka: values.brokers || values.createTopics ? kafka : undefined,
      redis: values.redis ? redisOf(values) : undefined,
    });

    let exit: ExitStatus = EXIT.done;
    for await (const { status, subject, detail } of diagnoses) {
      console.log(`${status.padEnd(6)}${subject.padEnd(12)}${printable(detail).replaceAll('\n', ' ')}`);
      if (status === 'fail') exit = EXIT.failed;
    }
    return exit;
  },
});
