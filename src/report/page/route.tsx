/** What is in view, kept in the address after its `#`. So Back, a reload and a sent link work, in a report's file too. */
import { createHashHistory } from "@tanstack/history";
import type { AnchorHTMLAttributes, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { INHERITED } from "../../store/inheritance-table.js";

export interface Route {
  /** Its name. */
  run?: string;
  /** Unset while the page follows the latest. */
  iteration?: number;
  group?: string;
  /** 1 to list only the statements that were tried in the iteration. */
  tried?: number;
  search?: string;
  /** Where the list's page starts. */
  offset?: number;
  statement?: number;
  /** The iteration whose samples are shown, and where their page starts. */
  samples?: number;
  samplesOffset?: number;
}

const TEXTS = ["run", "group", "search"] as const;
const NUMBERS = ["iteration", "tried", "offset", "statement", "samples", "samplesOffset"] as const;

const history = createHashHistory();

export function queryText(values: object): string {
  const given = Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, String(value)]],
  );
  return new URLSearchParams(given).toString();
}

/** It is no query of the address, since the library would append to that whatever stands before the `#`. */
function pathOf(route: Route): string {
  return `/${queryText(route)}`;
}

function currentRoute(): Route {
  const given = new URLSearchParams(history.location.pathname.slice(1));
  const route: Route = {};
  for (const key of TEXTS) route[key] = given.get(key) ?? undefined;
  for (const key of NUMBERS) if (/^\d{1,15}$/.test(given.get(key) ?? "")) route[key] = Number(given.get(key));
  if (given.get("samples") === String(INHERITED)) route.samples = INHERITED;
  return route;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => history.subscribe(() => setRoute(currentRoute())), []);
  return route;
}

/** What is replaced is no step for Back. */
export function navigate(route: Route, how: "push" | "replace" = "push"): void {
  history[how](pathOf(route));
}

/** The same list, with another statement open. */
export function opening(route: Route, statement: number, samples?: number): Route {
  return { ...route, statement, samples, samplesOffset: undefined };
}

export function Link({
  to,
  onFollow,
  ...rest
}: { to: Route; onFollow?: () => void } & Omit<AnchorHTMLAttributes, "href" | "role">): VNode {
  const follow = (event: MouseEvent): void => {
    // These open a tab or a window.
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
    onFollow?.();
  };
  return <a {...rest} href={history.createHref(pathOf(to))} onClick={follow} />;
}
