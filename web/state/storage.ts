// Small preferences, kept in the browser. Storage may be blocked or full.

export function recall(key: string): string | undefined {
  try {
    return localStorage.getItem(`planscope.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** False if it could not be kept. */
export function keep(key: string, value: string): boolean {
  try {
    localStorage.setItem(`planscope.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
