// What a user sees of a chart, and does with it.

/** The part of a canvas's painted pixels that have just this colour, given as `rgb(r, g, b)`. */
export function partPainted(canvas, colour) {
  return canvas.evaluate((canvas, [red, green, blue]) => {
    const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    let [painted, alike] = [0, 0];
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] === 255) painted++;
      if (data[at + 3] === 255 && data[at] === red && data[at + 1] === green && data[at + 2] === blue) alike++;
    }
    return alike / painted;
  }, colour.match(/\d+/g).map(Number));
}

export const swatchOf = holder => holder.locator('.swatch').evaluate(swatch => swatch.style.backgroundColor);

/** Moves the pointer to a place on a plot, given in parts of its width and height. */
export async function pointAt(plot, across, down = 0.5) {
  const {x, y, width, height} = await plot.boundingBox();
  await plot.page().mouse.move(x + across * width, y + down * height);
}

export async function clickAt(plot, across, down) {
  await pointAt(plot, across, down);
  await plot.page().mouse.down();
  await plot.page().mouse.up();
}
