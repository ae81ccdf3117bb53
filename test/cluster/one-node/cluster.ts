import { useSites } from '../harness/site';

export const withSite = useSites();
