/** 53 well-mixed bits of a text: two lanes of multiply and rotate, each finished as in MurmurHash3. */
export function hashOf(text: string): number {
  let low = text.length;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    low = Math.imul(low ^ code, 0xcc9e2d51);
    low = (low << 15) | (low >>> 17);
    high = Math.imul(high ^ code, 0x1b873593);
    high = (((high << 13) | (high >>> 19)) + low) | 0;
  }
  return (mix(high) >>> 11) * 2 ** 32 + (mix(low ^ mix(high)) >>> 0);
}

export function mix(bits: number): number {
  const once = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}
