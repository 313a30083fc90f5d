import { installPackages } from './packages.js';

installPackages(process.cwd());
