import SwaggerUI from 'swagger-ui-dist/swagger-ui-es-bundle.js';
import 'swagger-ui-dist/swagger-ui.css';

const { fetch, location } = globalThis;

const response = await fetch('/api/v1/openapi.json');
if (response.status === 401) location.replace(`/sign-in?next=${encodeURIComponent(location.pathname)}`);
// Its validator badge is an image from an outside host.
else
  SwaggerUI({
    spec: await response.json(),
    dom_id: 'main',
    validatorUrl: null,
    filter: true,
    tagsSorter: 'alpha',
    deepLinking: true,
  });
