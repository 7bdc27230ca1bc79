import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.time.Duration;
import java.util.*;
import org.apache.kafka.clients.consumer.*;
import org.apache.kafka.clients.producer.*;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.*;

/** Kafka's own client, as a witness that shares nothing with kafkajs. See java-client.ts. */
public class JavaClient {
  public static void main(String[] args) throws Exception {
    List<String> rest = List.of(args).subList(2, args.length);
    if (args[0].equals("produce")) produce(args[1], rest.get(0), rest.subList(1, rest.size()));
    else if (args[0].equals("witness")) witness(args[1], rest);
    else dump(args[1], rest);
  }

  /** Sends every line of stdin once for each codec, under the key "CODEC-LINE". */
  static void produce(String brokers, String topic, List<String> codecs) throws Exception {
    List<String> lines = new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines().toList();
    for (String codec : codecs) {
      Map<String, Object> config =
          Map.of("bootstrap.servers", brokers, "compression.type", codec, "batch.size", 500_000, "linger.ms", 1000);
      try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
        for (int i = 0; i < lines.size(); i++) {
          List<Header> headers = List.of(new RecordHeader("no-value", null));
          producer.send(new ProducerRecord<>(topic, null, codec + "-" + i, lines.get(i), headers));
        }
      }
    }
  }

  /** Prints the topics' committed records, up to their present ends. */
  static void dump(String brokers, List<String> topics) {
    try (var consumer = consumerOf(brokers, topics)) {
      var ends = consumer.endOffsets(consumer.assignment());
      while (ends.keySet().stream().anyMatch(each -> consumer.position(each) < ends.get(each))) print(consumer);
    }
  }

  /** Prints the topics' committed records as they come, and sends each line of stdin, "TOPIC KEY BASE64 [HEADER]". */
  static void witness(String brokers, List<String> topics) throws Exception {
    var consumer = consumerOf(brokers, topics);
    var reader = new Thread(() -> { while (true) print(consumer); });
    reader.setUncaughtExceptionHandler((thread, error) -> { error.printStackTrace(); System.exit(1); });
    reader.start();
    Map<String, Object> config = Map.of("bootstrap.servers", brokers, "request.timeout.ms", 5000);
    var producer = new KafkaProducer<>(config, new StringSerializer(), new ByteArraySerializer());
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      String[] fields = line.split(" ");
      var record = new ProducerRecord<>(fields[0], fields[1], Base64.getDecoder().decode(fields[2]));
      if (fields.length > 3) record.headers().add(fields[3], "yes".getBytes(UTF_8));
      producer.send(record);
    }
    System.exit(0);
  }

  static KafkaConsumer<byte[], byte[]> consumerOf(String brokers, List<String> topics) {
    Map<String, Object> config =
        Map.of("bootstrap.servers", brokers, "isolation.level", "read_committed", "request.timeout.ms", 5000);
    var consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    List<TopicPartition> partitions = new ArrayList<>();
    for (String topic : topics) {
      consumer.partitionsFor(topic).forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
    }
    consumer.assign(partitions);
    consumer.seekToBeginning(partitions);
    return consumer;
  }

  /** One poll's records, each as "topic partition offset key value name:value...", with bytes in Base64. */
  static void print(KafkaConsumer<byte[], byte[]> consumer) {
    var out = new StringBuilder();
    for (var record : consumer.poll(Duration.ofMillis(200))) {
      out.append(record.topic() + " " + record.partition() + " " + record.offset());
      out.append(" " + base64(record.key()) + " " + base64(record.value()));
      for (Header header : record.headers()) out.append(" " + header.key() + ":" + base64(header.value()));
      out.append("\n");
    }
    System.out.print(out);
    System.out.flush();
  }

  static String base64(byte[] bytes) {
    return bytes == null ? "" : Base64.getEncoder().encodeToString(bytes);
  }
}
