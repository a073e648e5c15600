import { GraphiQL } from 'graphiql';
import 'graphiql/style.css';
import { createGraphiQLFetcher } from '@graphiql/toolkit';
import { createClient } from 'graphql-ws';
import { createElement } from 'react';
import { createRoot } from 'react-dom/client';

const { document, location } = globalThis;

const fetcher = createGraphiQLFetcher({
  url: '/graphql',
  wsClient: createClient({ url: `${location.origin.replace(/^http/, 'ws')}/graphql` }),
  enableIncrementalDelivery: false,
});

const defaultQuery = `{
  nodes(tainted: true, limit: 10) {
    items { cluster name taints { key value effect } }
  }
}
`;

createRoot(document.querySelector('main')).render(createElement(GraphiQL, { fetcher, defaultQuery }));
