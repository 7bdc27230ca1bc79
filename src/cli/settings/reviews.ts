import { list } from '../setting.js';

export const reviewsSettings = {
  reviews: list(
    'Answers: the file of "l2ga review", or a changes or questions CSV with its decision column filled in',
    {
      placeholder: 'FILES',
    },
  ),
};
