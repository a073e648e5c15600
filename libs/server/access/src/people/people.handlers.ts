import { Injectable } from '@nestjs/common';
import {
  inviteUser,
  listGroups,
  listUsers,
  putGroup,
  removeGroup,
  removeUser,
  resetPassword,
  updateUser,
  type Group,
  type Invitation,
  type Page,
  type User,
} from '@taintdeck/contract';
import { Config, Handles, ownOrigin, type Call, type Reply } from '@taintdeck/platform';
import { Groups } from './groups';
import { Users } from './users';

@Injectable()
export class PeopleHandlers {
  constructor(
    private readonly users: Users,
    private readonly groups: Groups,
    private readonly config: Config,
  ) {}

  @Handles(listUsers)
  list({ params }: Call<typeof listUsers>): Promise<Page<User>> {
    return this.users.list(params);
  }

  @Handles(inviteUser)
  invite({ actor, exchange, body }: Call<typeof inviteUser>): Promise<Invitation> {
    return this.users.invite(actor, ownOrigin(exchange.request, this.config), body);
  }

  @Handles(updateUser)
  update({ actor, params, body }: Call<typeof updateUser>): Promise<User> {
    return this.users.update(actor, params, body);
  }

  @Handles(removeUser)
  remove({ actor, params }: Call<typeof removeUser>): Promise<Reply<typeof removeUser>> {
    return this.users.remove(actor, params.id);
  }

  @Handles(resetPassword)
  resetPassword({ actor, exchange, params }: Call<typeof resetPassword>): Promise<Invitation> {
    return this.users.resetPassword(actor, ownOrigin(exchange.request, this.config), params.id);
  }

  @Handles(listGroups)
  listGroups({ params }: Call<typeof listGroups>): Promise<Page<Group>> {
    return this.groups.list(params);
  }

  @Handles(putGroup)
  putGroup({ actor, params, body }: Call<typeof putGroup>): Promise<Group> {
    return this.groups.put(actor, params, body.grants);
  }

  @Handles(removeGroup)
  removeGroup({ actor, params }: Call<typeof removeGroup>): Promise<Reply<typeof removeGroup>> {
    return this.groups.remove(actor, params.name);
  }
}
