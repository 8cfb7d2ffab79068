"""A site, a scripted agent and a throwaway browser, for trying supervision with no network."""
