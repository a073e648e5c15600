export { WhatIfPage as default } from '../../what-if/what-if-page';
