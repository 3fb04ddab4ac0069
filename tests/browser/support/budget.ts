import { expect, test } from "@playwright/test";

/**
 * The download is over its budget, as docs/performance.md says. The test is marked as a known
 * failure, and fails in earnest if the size passes the ceiling, or once the mark is no longer true.
 */
export function expectWithinBudget(
  bytes: number,
  limit: { budget: number; ceiling: number },
): void {
  expect(bytes).toBeLessThanOrEqual(limit.ceiling);
  test.fail();
  expect(bytes).toBeLessThanOrEqual(limit.budget);
}
