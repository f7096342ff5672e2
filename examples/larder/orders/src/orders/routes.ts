import { Router } from 'express';
import { asyncHandler } from '../http.js';
import * as controller from './controller.js';

export const ordersRouter = Router();

ordersRouter.post('/', asyncHandler(controller.create));
ordersRouter.get('/:id', asyncHandler(controller.show));
ordersRouter.post('/:id/cancel', asyncHandler(controller.cancel));
// Gone since 1.2: ordersRouter.delete('/:id', asyncHandler(controller.destroy));
