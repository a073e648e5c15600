import { useDocumentVisibility } from '@mantine/hooks';
import { watchEvents, type LiveEvent } from '@taintdeck/contract';
import { useEffect, useState } from 'react';
import { api, checkSession, queryClient } from './client';
import { Refresher } from './refresh';

export type Connection = 'connecting' | 'live' | 'lost';

const refresher = new Refresher(queryClient);
const sessionCheckMs = 5000;

/** The tab's one event stream. A hidden tab has none, because a browser allows six connections to a host. */
export function useLiveEvents(mayRead: boolean): Connection {
  const [connection, setConnection] = useState<Connection>('connecting');
  const visible = useDocumentVisibility() === 'visible';
  useEffect(() => {
    if (!visible || document.hidden) return undefined;
    if (!mayRead) {
      // Someone with no role gets no stream, and must still learn that they have been given one.
      const timer = setInterval(checkSession, sessionCheckMs);
      return () => clearInterval(timer);
    }
    let source: EventSource;
    let retry: ReturnType<typeof setTimeout> | undefined;
    let failures = 0;
    const connect = (): void => {
      source = new EventSource(api.urlOf(watchEvents));
      source.onmessage = ({ data }: MessageEvent<string>) => {
        failures = 0;
        setConnection('live');
        refresher.receive(JSON.parse(data) as LiveEvent);
      };
      // The browser's own retry gives up for good at the first error status, such as a proxy's 502.
      source.onerror = () => {
        source.close();
        setConnection(failures === 0 ? 'connecting' : 'lost');
        checkSession();
        retry = setTimeout(connect, Math.min(250 * 2 ** failures++, 5000));
      };
    };
    connect();
    return () => {
      clearTimeout(retry);
      source.close();
    };
  }, [visible, mayRead]);
  return connection;
}
