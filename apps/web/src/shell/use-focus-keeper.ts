import { useEffect } from 'react';

/** An element and those around it, nearest first, as they were when it had the focus. */
type Trail = readonly HTMLElement[];

const regions = 'section, [role=tabpanel], [role=dialog], main';

/**
 * A browser drops the focus to the top of the page when its element is removed or disabled, as most buttons are
 * once they have done their work. This hands it to what opened the dialog, or else to the nearest heading.
 */
export function useFocusKeeper(): void {
  useEffect(() => {
    let last: Trail = [];
    let lastOnPage: Trail = [];
    const remember = (event: FocusEvent): void => {
      last = event.composedPath().filter((one) => one instanceof HTMLElement);
      // Dialogs and menus are outside these.
      if (last[0]?.closest('main, header, aside') && !last[0].closest('[role=dialog]')) lastOnPage = last;
    };
    const left = ({ target }: FocusEvent): void => {
      // A click on the background lets go of the focus on purpose. A removal blurs too, just before it happens.
      queueMicrotask(() => {
        if (target === last[0] && last[0].isConnected && !last[0].matches(':disabled') && document.hasFocus())
          last = [];
      });
    };
    const observer = new MutationObserver(() => {
      if (last.length === 0 || document.activeElement !== document.body) return;
      (heirOf(last) ?? heirOf(lastOnPage))?.focus({ preventScroll: true });
    });
    observer.observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
    document.addEventListener('focusin', remember);
    document.addEventListener('focusout', left);
    return () => {
      observer.disconnect();
      document.removeEventListener('focusin', remember);
      document.removeEventListener('focusout', left);
    };
  }, []);
}

/** A button that is disabled while it works is its own heir: it takes the focus back when it has finished. */
function heirOf(trail: Trail): HTMLElement | undefined {
  if (trail[0]?.isConnected) return trail[0];
  const region = trail.find((one) => one.isConnected && one.matches(regions));
  const heir = region?.querySelector<HTMLElement>('h1, h2') ?? region;
  if (heir && !heir.hasAttribute('tabindex')) heir.tabIndex = -1;
  return heir;
}
