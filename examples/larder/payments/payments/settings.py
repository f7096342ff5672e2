from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PAYMENTS_")

    database_url: str
    nats_url: str = "nats://localhost:4222"
    gateway_key: str
    api_prefix: str = "/v1"


settings = Settings()
