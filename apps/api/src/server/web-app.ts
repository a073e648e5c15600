import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import express, { Router, type Response } from 'express';

interface WebPage {
  readonly html: string;
  readonly policy: string;
}

const serverPaths = /^\/(api\/|graphql\/?$|healthz$|readyz$|metrics$)/;

/** Serves the exported Next.js files. */
export function webApp(directory: string): Router {
  const pages = readPages(directory);
  const send = (response: Response, { html, policy }: WebPage): void => {
    response.set({ 'content-security-policy': policy, 'cache-control': 'no-cache' }).type('html').send(html);
  };
  return Router()
    .use((request, _response, next) => {
      const wantsFile = ['GET', 'HEAD'].includes(request.method) && !serverPaths.test(request.path);
      next(wantsFile ? undefined : 'router');
    })
    .use((request, response, next) => {
      const page = pages.get(routeOf(request.path));
      if (page) send(response, page);
      else next();
    })
    .use('/_next/static', express.static(join(directory, '_next/static'), { immutable: true, maxAge: '1y' }))
    .use(express.static(directory, { index: false, redirect: false }))
    .use((_request, response, next) => {
      const page = pages.get('/404');
      if (page) send(response.status(404), page);
      else next();
    });
}

function routeOf(path: string): string {
  return path.replace(/(\/index)?\.html$|\/$/, '');
}

function readPages(directory: string): Map<string, WebPage> {
  const files = existsSync(directory) ? readdirSync(directory, { recursive: true, encoding: 'utf8' }) : [];
  return new Map(
    files
      .filter((file) => file.endsWith('.html'))
      .map((file) => {
        const html = readFileSync(join(directory, file), 'utf8');
        return [routeOf(`/${file.replaceAll(sep, '/')}`), { html, policy: policyFor(html) }];
      }),
  );
}

/** Only our own files and this page's inline scripts may run. Mantine needs inline styles. */
function policyFor(html: string): string {
  const hashes = [...html.matchAll(/<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  return [
    "default-src 'self'",
    ["script-src 'self'", ...new Set(hashes)].join(' '),
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "font-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}
