// Files of many frames. Each frame is compressed as it comes, so a long range needs little memory.

import { applyPalette, GIFEncoder, quantize } from "gifenc";

export interface FrameWriter {
  /** Pixels for each unit of the page. */
  scale: number;
  add(frame: ImageData): void | Promise<void>;
  finish(): Blob;
}

export function gifWriter(milliseconds: number): FrameWriter {
  const gif = GIFEncoder();
  return {
    scale: 1.5,
    add({ data, width, height }) {
      // The quantizer tells only 65,536 colours apart, and would tint the background, which the corner has.
      const palette = [[...data.subarray(0, 3)], ...quantize(data, 255)];
      const indexes = applyPalette(data, palette);
      const pixels = new Uint32Array(data.buffer);
      for (let at = 0; at < pixels.length; at++) if (pixels[at] === pixels[0]) indexes[at] = 0;
      gif.writeFrame(indexes, width, height, { palette, delay: milliseconds });
    },
    finish() {
      gif.finish();
      return new Blob([gif.bytes()], { type: "image/gif" });
    },
  };
}

/** A PDF with one lossless image on each page. */
export function pdfWriter(): FrameWriter {
  const scale = 2;
  // Objects are numbered from 1: the catalog, the list of pages, then three for each page.
  const objects: BlobPart[][] = [["<< /Type /Catalog /Pages 2 0 R >>"], []];
  const pages: string[] = [];
  const stream = (entries: string, content: Blob) => [
    `<< ${entries} /Length ${content.size} >>\nstream\n`,
    content,
    "\nendstream",
  ];
  return {
    scale,
    async add({ data, width, height }) {
      const rgb = new Uint8Array(width * height * 3);
      for (let at = 0; at < rgb.length; at++) rgb[at] = data[at + Math.floor(at / 3)] ?? 0;
      const deflated = await new Response(
        new Blob([rgb]).stream().pipeThrough(new CompressionStream("deflate")),
      ).blob();
      const [across, down] = [width, height].map((pixels) => (0.75 * pixels) / scale);
      const image = objects.push(
        stream(
          `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceRGB /BitsPerComponent 8 /Filter /FlateDecode`,
          deflated,
        ),
      );
      const content = objects.push(stream("", new Blob([`${across} 0 0 ${down} 0 0 cm /Frame Do`])));
      const page = objects.push([
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 ${across} ${down}] /Resources << /XObject << /Frame ${image} 0 R >> >> /Contents ${content} 0 R >>`,
      ]);
      pages.push(`${page} 0 R`);
    },
    finish() {
      objects[1] = [`<< /Type /Pages /Count ${pages.length} /Kids [${pages.join(" ")}] >>`];
      const header = "%PDF-1.4\n";
      const bodies = objects.map(
        (parts, index) => new Blob([`${index + 1} 0 obj\n`, ...parts, "\nendobj\n"]),
      );
      let offset = header.length;
      let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
      for (const { size } of bodies) {
        table += `${String(offset).padStart(10, "0")} 00000 n \n`;
        offset += size;
      }
      const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${offset}\n%%EOF\n`;
      return new Blob([header, ...bodies, table, trailer], { type: "application/pdf" });
    },
  };
}
