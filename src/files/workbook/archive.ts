// A workbook is a zip archive of XML parts.
import type { Readable } from 'node:stream';
import yauzl from 'yauzl';
import yazl from 'yazl';
import { L2gaError, messageOf } from '../../util/error.js';
import { FILE_LIMITS, tooLarge } from '../limits.js';
import { xmlPieces, type XmlElement } from '../xml/elements.js';

export class Archive {
  private constructor(
    private readonly zip: yauzl.ZipFile,
    private readonly parts: Map<string, yauzl.Entry>,
  ) {}

  /** The sizes that the archive states can be trusted: reading a part stops as soon as it passes its own. */
  static async open(path: string): Promise<Archive> {
    const zip = await yauzl.openPromise(path, { autoClose: false }).catch((cause: unknown) => {
      throw new L2gaError('bad-input', `it is no whole workbook (${messageOf(cause)}). Save it as .xlsx again`, {
        cause,
      });
    });
    try {
      if (zip.entryCount > FILE_LIMITS.workbookParts)
        throw new L2gaError(
          'bad-input',
          `it has ${zip.entryCount} parts, and the limit is ${FILE_LIMITS.workbookParts}`,
        );
      const parts = new Map<string, yauzl.Entry>();
      let size = 0;
      for await (const entry of zip.eachEntry()) {
        parts.set(entry.fileName, entry);
        size += entry.uncompressedSize;
      }
      if (size > FILE_LIMITS.workbookBytes)
        throw tooLarge('unzipped, it', FILE_LIMITS.workbookBytes, 'Save the sheet as CSV');
      return new Archive(zip, parts);
    } catch (error) {
      zip.close();
      throw error;
    }
  }

  /** Undefined if there is no such part. */
  sizeOf(part: string): number | undefined {
    return this.parts.get(part)?.uncompressedSize;
  }

  async *text(part: string): AsyncGenerator<string> {
    const entry = this.parts.get(part);
    if (!entry) throw new L2gaError('bad-input', `it lacks the part ${part}. Save it as .xlsx again`);
    const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
    try {
      for await (const chunk of await this.zip.openReadStreamPromise(entry))
        yield decoder.decode(chunk as Buffer, { stream: true });
    } catch (cause) {
      throw new L2gaError('bad-input', `its part ${part} is damaged (${messageOf(cause)}). Save it as .xlsx again`, {
        cause,
      });
    }
  }

  async *elements(part: string, ...names: string[]): AsyncGenerator<XmlElement> {
    for await (const pieces of xmlPieces(this.text(part), (name) => names.includes(name))) {
      for (const { element } of pieces) if (element) yield element;
    }
  }

  /** The archive again, with the same parts in the same order, some of them with other content. */
  repacked(replaced: Map<string, () => Readable>): AsyncIterable<Buffer> {
    const zip = new yazl.ZipFile();
    const output = zip.outputStream as Readable;
    zip.on('error', (error: Error) => output.destroy(error));
    for (const [name, entry] of this.parts) {
      const mtime = entry.getLastModDate();
      if (name.endsWith('/')) zip.addEmptyDirectory(name, { mtime });
      else {
        zip.addReadStreamLazy(name, { mtime, forceDosTimestamp: true }, (done) => {
          const opened = async (): Promise<Readable> => replaced.get(name)?.() ?? this.zip.openReadStreamPromise(entry);
          const failed = (error: Error): unknown => output.destroy(error);
          opened().then((stream) => done(null, stream.on('error', failed)), failed);
        });
      }
    }
    zip.end();
    return output;
  }

  close(): void {
    this.zip.close();
  }
}
