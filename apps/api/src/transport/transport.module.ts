import {
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { ApolloDriver, type ApolloDriverConfig } from '@nestjs/apollo';
import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { GraphQLModule } from '@nestjs/graphql';
import { AccessModule } from '@taintdeck/access';
import { operations } from '@taintdeck/contract';
import { HistoryViewsModule } from '@taintdeck/features';
import { httpExchange } from '@taintdeck/platform';
import type { Request, Response } from 'express';
import { GraphQLJSON } from 'graphql-type-json';
import { withoutQuotedInput } from './graphql-errors';
import type { GraphqlContext } from './graphql-field';
import { graphqlSchemaOf } from './graphql-schema';
import { OpenApiController } from './openapi.controller';
import { OperationEndpoints } from './operation-endpoints';
import { ProblemFilter } from './problem.filter';
import { ReplyBudget } from './reply-budget';
import { shareOf, Shares, whenSent } from './shares/shares';

@Module({
  imports: [
    AccessModule,
    HistoryViewsModule,
    GraphQLModule.forRoot<ApolloDriverConfig>({
      driver: ApolloDriver,
      typeDefs: graphqlSchemaOf(operations),
      resolvers: { JSON: GraphQLJSON },
      context: ({ req, res }: { req: Request; res: Response }): GraphqlContext => ({
        exchange: httpExchange(req, res),
        share: shareOf(res),
        budget: new ReplyBudget(),
        whenSent: (callback) => whenSent(res, callback),
      }),
      formatError: withoutQuotedInput,
      // A query sent as its hash would pass by the limits.
      persistedQueries: false,
      introspection: true,
      // The bundled explorers and reporters would contact outside hosts.
      graphiql: false,
      plugins: [ApolloServerPluginUsageReportingDisabled(), ApolloServerPluginSchemaReportingDisabled()],
      includeStacktraceInErrorResponses: false,
      autoTransformHttpErrors: false,
    }),
  ],
  controllers: [OpenApiController, OperationEndpoints],
  providers: [OperationEndpoints, Shares, { provide: APP_FILTER, useClass: ProblemFilter }],
})
export class TransportModule {}
