// Words for colours.

import { memo } from "./memo.js";

/** Each name reaches up to this angle of hue. */
const HUES = Object.entries({
  red: 15,
  orange: 45,
  yellow: 70,
  green: 165,
  cyan: 200,
  blue: 260,
  purple: 290,
  magenta: 340,
});
const GREYS = Object.entries({ black: 0.12, "dark grey": 0.35, grey: 0.7, "light grey": 0.97 });
const FAINTEST_ALPHA = 16;

/** @type {OffscreenCanvasRenderingContext2D | null | undefined} */
let palette;

/** Such as `dark green #008000`, for a colour in any notation of CSS. Empty for one that cannot be seen. */
export const colourOf = memo((/** @type {string} */ css) => {
  if (css === "rgba(0, 0, 0, 0)" || !CSS.supports("color", css)) return "";
  palette ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!palette) return "";
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = css;
  palette.fillRect(0, 0, 1, 1);
  // Firefox lets us read only a copy of the document's bytes.
  const [red, green, blue, alpha] = new Uint8Array(palette.getImageData(0, 0, 1, 1).data);
  const hex = [red, green, blue].map((part) => part.toString(16).padStart(2, "0")).join("");
  return alpha < FAINTEST_ALPHA ? "" : `${wordsFor(red / 255, green / 255, blue / 255)} #${hex}`;
});

/** @type {(red: number, green: number, blue: number) => string} Each from 0 to 1. */
const wordsFor = (red, green, blue) => {
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  const lightness = (least + most) / 2;
  if (most - least < 0.05) return GREYS.find(([, limit]) => lightness < limit)?.[0] ?? "white";
  const angle = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  const [hue = "red"] = HUES.find(([, limit]) => (angle + 360) % 360 < limit) ?? [];
  const words = lightness < 0.3 ? `dark ${hue}` : lightness > 0.75 ? `light ${hue}` : hue;
  return (
    { "light red": "pink", "dark orange": "brown", "dark yellow": "olive", "dark magenta": "purple" }[words] ?? words
  );
};
