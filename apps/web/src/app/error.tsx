'use client';

export { CrashPage as default } from '../shell/crash-page';
