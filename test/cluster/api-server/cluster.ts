import { useAdmission } from '../harness/admission';

export const admission = useAdmission();
